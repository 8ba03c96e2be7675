//! Style sheets, and the cascade.

use super::declared::Declared;
use super::elements;
use crate::draft::Draft;
use crate::error::Cause;
use crate::{limits, xml};
use glam::DVec2;
use roxmltree::{Document, Node};
use simplecss::{
    AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, Rule, StyleSheet,
};
use std::cell::Cell;
use std::collections::HashSet;

/// The properties that decide what is solid.
const OF_GEOMETRY: [&str; 13] = [
    "display",
    "visibility",
    "transform",
    "clip-path",
    "clip-rule",
    "mask",
    "fill",
    "fill-rule",
    "stroke",
    "stroke-width",
    "stroke-linecap",
    "stroke-linejoin",
    "stroke-miterlimit",
];

pub struct Sheet<'a> {
    /// The weakest is first.
    rules: Vec<Rule<'a>>,
    tests: Cell<u64>,
}

/// The text of each `<style>`.
pub fn texts(document: &Document, draft: &mut Draft) -> Result<Vec<String>, Cause> {
    let styles = document.descendants().filter(|it| it.has_tag_name("style"));
    let texts: Vec<_> = styles.map(xml::text).collect();
    let mut instructions = document.root().children().filter_map(|it| it.pi());
    if instructions.any(|it| it.target == "xml-stylesheet")
        || texts.iter().any(|it| it.contains("@import"))
    {
        draft.skip(Cause::unsupported("a style sheet in another file is not supported"))?;
    }
    Ok(texts)
}

impl<'a> Sheet<'a> {
    pub fn new(texts: &'a [String], draft: &mut Draft) -> Result<Self, Cause> {
        let mut rules: Vec<_> = texts.iter().flat_map(|it| StyleSheet::parse(it).rules).collect();
        rules.sort_by_key(|rule| rule.selector.specificity());
        // `simplecss` passes over what it does not know, such as `@media`, without a word.
        let kept = rules.iter().flat_map(|rule| &rule.declarations);
        let kept: HashSet<_> = kept.map(|it| it.name.as_ptr()).collect();
        for Declaration { name, value, .. } in texts.iter().flat_map(|it| declarations(it)) {
            if OF_GEOMETRY.contains(&name) && !kept.contains(&name.as_ptr()) {
                let message = format!("the CSS rule with `{name}: {value}` is not supported");
                draft.skip(Cause::unsupported(message))?;
            }
        }
        Ok(Self { rules, tests: Cell::new(0) })
    }

    /// Percentages are of `viewport`.
    pub fn declared(&mut self, node: Node<'a, 'a>, viewport: DVec2) -> Result<Declared<'a>, Cause> {
        let mut styles = Vec::new();
        for rule in &self.rules {
            let element = Element { node, tests: &self.tests };
            if element.count_test() && rule.selector.matches(&element) {
                self.tests.update(|it| it + rule.declarations.len() as u64);
                styles.extend(&rule.declarations);
            }
            limits::STYLE_TESTS.check(self.tests.get())?;
        }
        styles.extend(declarations(node.attribute("style").unwrap_or_default()));
        styles.sort_by_key(|it: &Declaration| it.important);
        let styles = styles.into_iter().map(|it| (it.name, it.value));
        Ok(Declared::new(elements::own_attributes(node).chain(styles), viewport))
    }
}

/// One at a time, since the tokenizer gives up on the rest at the first that it cannot read.
fn declarations(text: &str) -> impl Iterator<Item = Declaration<'_>> {
    text.split([';', '{', '}']).filter_map(|it| DeclarationTokenizer::from(it).next())
}

/// Counts the steps of a match, which backtracks, and cuts it short at the limit.
#[derive(Clone, Copy)]
struct Element<'a, 'b> {
    node: Node<'a, 'a>,
    tests: &'b Cell<u64>,
}

impl<'a> Element<'a, '_> {
    /// Returns whether that is within the limit.
    fn count_test(&self) -> bool {
        self.tests.update(|it| it + 1);
        self.tests.get() <= limits::STYLE_TESTS.most
    }

    fn step_to(&self, node: Option<Node<'a, 'a>>) -> Option<Self> {
        node.filter(|_| self.count_test()).map(|node| Self { node, ..*self })
    }
}

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.step_to(self.node.parent_element())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step_to(self.node.prev_sibling_element())
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        elements::own_attributes(self.node).any(|it| it.0 == name && operator.matches(it.1))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.node.prev_sibling_element().is_none()
    }
}
