//! Style sheets, and the cascade.

use super::css::{self, Declaration};
use super::declared::Declared;
use super::elements;
use crate::draft::Draft;
use crate::error::Cause;
use crate::{limits, xml};
use glam::DVec2;
use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, PseudoClass, Selector};
use std::cell::Cell;
use std::rc::Rc;

/// How the names of the properties that decide what is solid begin.
const OF_GEOMETRY: [&str; 8] =
    ["display", "visibility", "opacity", "transform", "clip-", "mask", "fill", "stroke"];

pub struct Sheet<'a> {
    /// The weakest is first.
    rules: Vec<(Selector<'a>, Rc<[Declaration<'a>]>)>,
    tests: Cell<u64>,
}

/// The text of each `<style>`.
pub fn texts(document: &Document, draft: &mut Draft) -> Result<Vec<String>, Cause> {
    let styles = document.descendants().filter(|node| node.has_tag_name("style"));
    let texts: Vec<_> = styles.map(xml::text).collect();
    let mut instructions = document.root().children().filter_map(|node| node.pi());
    if instructions.any(|instruction| instruction.target == "xml-stylesheet") {
        draft.skip(Cause::unsupported("a style sheet in another file is not supported"))?;
    }
    Ok(texts)
}

impl<'a> Sheet<'a> {
    pub fn new(texts: &'a [String], draft: &mut Draft) -> Result<Self, Cause> {
        let mut sheet = Self { rules: Vec::new(), tests: Cell::new(0) };
        texts.iter().try_for_each(|text| sheet.add(text, 1, draft))?;
        sheet.rules.sort_by_key(|(selector, _)| selector.specificity());
        Ok(sheet)
    }

    fn add(&mut self, text: &'a str, depth: u64, draft: &mut Draft) -> Result<(), Cause> {
        limits::NESTING.check(depth)?;
        for (prelude, block) in css::rules(text) {
            let refusal = || {
                Cause::unsupported(format_args!("the CSS rule `{prelude:.60}` is not supported"))
            };
            let mut media = css::items(prelude.strip_prefix("@media").unwrap_or(""), b",");
            // Like an editor, this passes over animation, and styles for print or under any other condition.
            if media.any(|medium| medium == "screen" || medium == "all")
                || prelude.starts_with("@layer")
            {
                self.add(block, depth + 1, draft)?;
            } else if prelude.starts_with("@import") {
                draft.skip(refusal())?;
            } else if !prelude.starts_with('@') {
                let declarations: Rc<[Declaration]> = css::declarations(block).collect();
                let matters = declarations.iter().any(|declaration| {
                    OF_GEOMETRY.iter().any(|name| declaration.name.starts_with(name))
                });
                for selector in
                    css::items(prelude, b",").filter(|selector| !selector.contains("::"))
                {
                    match Selector::parse(selector) {
                        Some(selector) => self.rules.push((selector, declarations.clone())),
                        None if matters => draft.skip(refusal())?,
                        None => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Percentages are of `viewport`.
    pub fn declared(&mut self, node: Node<'a, 'a>, viewport: DVec2) -> Result<Declared<'a>, Cause> {
        let mut styles = Vec::new();
        for (selector, declarations) in &self.rules {
            let element = Element { node, tests: &self.tests };
            if element.count_test() && selector.matches(&element) {
                self.tests.update(|count| count + declarations.len() as u64);
                styles.extend(declarations.iter().copied());
            }
            limits::STYLE_TESTS.check(self.tests.get())?;
        }
        styles.extend(css::declarations(node.attribute("style").unwrap_or_default()));
        styles.sort_by_key(|style: &Declaration| style.is_important);
        let styles = styles.into_iter().map(|style| (style.name, style.value));
        Ok(Declared::new(elements::own_attributes(node).chain(styles), viewport))
    }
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
        self.tests.update(|count| count + 1);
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
        elements::own_attributes(self.node)
            .any(|(key, value)| key == name && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.node.prev_sibling_element().is_none()
    }
}
