//! The syntax of CSS. `simplecss` reads the selectors, but loses a rule's end at what it does not know.

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub is_important: bool,
}

/// Each rule's selectors or at-keyword, and its block.
pub fn rules(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (prelude, rest) = split(text, b"{;")?;
        let has_block = text.as_bytes().get(prelude.len()) == Some(&b'{');
        let (block, rest) =
            if has_block { split(rest, b"}").unwrap_or_default() } else { ("", rest) };
        text = rest;
        Some((trimmed(prelude), block))
    })
}

pub fn declarations(block: &str) -> impl Iterator<Item = Declaration<'_>> {
    items(block, b";").filter_map(|text| {
        let (name, value) = split(text, b":")?;
        let (value, mark) = split(value, b"!").unwrap_or_default();
        let is_important = trimmed(mark).eq_ignore_ascii_case("important");
        Some(Declaration { name: trimmed(name), value: trimmed(value), is_important })
    })
}

pub fn items<'a>(mut text: &'a str, separator: &'static [u8]) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        let (item, rest) = split(text, separator)?;
        text = rest;
        Some(trimmed(item))
    })
}

/// Splits round the first of some characters that is in no comment, string or brackets. `None` if it is empty.
fn split<'a>(text: &'a str, stops: &[u8]) -> Option<(&'a str, &'a str)> {
    let mut depth = 0u32;
    let mut at = 0;
    while let rest @ [first, ..] = &text.as_bytes()[at..] {
        let past = |start: usize, end: &str| {
            text[start..].find(end).map_or(text.len(), |offset| start + offset + end.len())
        };
        at = match rest {
            _ if depth == 0 && stops.contains(first) => {
                return Some((&text[..at], &text[at + 1..]));
            }
            [b'/', b'*', ..] => past(at + 2, "*/"),
            [b'"' | b'\'', ..] => past(at + 1, &text[at..=at]),
            _ => at + 1,
        };
        depth = match first {
            b'(' | b'[' | b'{' => depth + 1,
            b')' | b']' | b'}' => depth.saturating_sub(1),
            _ => depth,
        };
    }
    (!text.is_empty()).then_some((text, ""))
}

/// Without the spaces and comments at its ends.
fn trimmed(mut text: &str) -> &str {
    text = text.trim();
    while let Some(comment) = text.strip_prefix("/*") {
        text = comment.split_once("*/").map_or("", |(_, rest)| rest.trim_start());
    }
    while let Some((rest, _)) = text.strip_suffix("*/").and_then(|text| text.rsplit_once("/*")) {
        text = rest.trim_end();
    }
    text
}
