//! Reads XML within the limits.

use crate::error::Cause;
use crate::limits::{self, Budget};
use roxmltree::{Document, Node, ParsingOptions};
use std::fmt::Display;
use xmlparser::{EntityDefinition::EntityValue, Token, Tokenizer};

/// Parses a document whose root must have a name.
pub fn parse<'a>(text: &'a str, root: &str, bytes: &mut Budget) -> Result<Document<'a>, Cause> {
    bytes.spend(most_entity_bytes(text))?;
    let nodes_limit = limits::NODES.most as u32;
    let options = ParsingOptions { allow_dtd: true, nodes_limit, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => limits::NODES.passed(),
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            Cause::malformed(format_args!("the file is cut off: {error}"))
        }
        _ => Cause::malformed(format_args!("the XML is not valid: {error}")),
    })?;
    let found = document.root_element().tag_name().name();
    if found != root {
        return Err(Cause::malformed(format_args!(
            "the root is <{found}>, and should be <{root}>"
        )));
    }
    check_nesting(document.root_element(), 1)?;
    Ok(document)
}

/// A bound on what entities expand to. `roxmltree` limits how they nest, but not how often a
/// long one is used.
fn most_entity_bytes(text: &str) -> u64 {
    const MOST_NESTED_REFERENCES: u64 = 256;
    let mut longest = 0;
    let mut copies = 1;
    for token in Tokenizer::from(text) {
        match token {
            Ok(Token::EntityDeclaration { definition: EntityValue(value), .. }) => {
                longest = longest.max(value.len() as u64);
                if value.contains('&') {
                    copies = MOST_NESTED_REFERENCES;
                }
            }
            Ok(Token::ElementStart { .. }) => break,
            Ok(_) => {}
            // The real parser reports the fault. Should it read on instead, assume the worst.
            Err(_) if text.contains("<!ENTITY") => {
                longest = text.len() as u64;
                copies = MOST_NESTED_REFERENCES;
            }
            Err(_) => break,
        }
    }
    (longest * copies).saturating_mul(text.matches('&').count() as u64)
}

fn check_nesting(node: Node, depth: u64) -> Result<(), Cause> {
    limits::NESTING.check(depth)?;
    elements(node).try_for_each(|child| check_nesting(child, depth + 1))
}

pub fn elements<'a, 'b>(node: Node<'a, 'b>) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(Node::is_element)
}

/// Where an element is. Finding the line takes a pass over the text, so this is only for errors.
pub fn place(node: Node) -> impl Display {
    let line = node.document().text_pos_at(node.range().start).row;
    format!("line {line}, {}", label(node))
}

pub fn label(node: Node) -> String {
    let name = node.tag_name().name();
    match ["name", "id"].into_iter().find_map(|key| Some((key, node.attribute(key)?))) {
        Some((key, value)) => format!("<{name} {key}={value:?}>"),
        None => format!("<{name}>"),
    }
}

/// An element's own text, which comments may have split.
pub fn text(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect()
}
