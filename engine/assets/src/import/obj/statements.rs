//! The statements that OBJ and MTL files are made of.
//!
//! They are kept as bytes: the formats name no encoding, and lossy decoding could merge two distinct names.

use std::borrow::Cow;

/// Refuses what cannot be statements, and would otherwise read as a file with none.
pub(super) fn check_is_text(bytes: &[u8]) -> Result<(), &'static str> {
    let mut first_line = bytes.iter().take_while(|&&byte| byte != b'\n');
    if first_line.any(|&byte| byte == 0) { Err("it is UTF-16 or binary; save it as UTF-8 text") } else { Ok(()) }
}

/// Every statement but comments and blank lines, with continued lines joined, after the number of its first line.
pub(super) fn statements(mut bytes: &[u8]) -> impl Iterator<Item = (usize, Cow<'_, [u8]>)> {
    let lines = std::iter::from_fn(move || {
        let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(bytes.len());
        let (line, rest) = (!bytes.is_empty()).then(|| bytes.split_at(end))?;
        bytes = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line.trim_ascii())
    });
    let mut lines = (1..).zip(lines);
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !matches!(text, [] | [b'#', ..]))?;
        let (mut text, mut last) = (Cow::from(first), first);
        while is_continued(last) {
            last = lines.next().map_or(&[][..], |(_, next)| next);
            text.to_mut().pop();
            text.to_mut().extend([b' '].iter().chain(last));
        }
        Some((line, text))
    })
}

/// A backslash continues a line only after a space or a number. After a word, it is the end of a Windows path.
fn is_continued(line: &[u8]) -> bool {
    let last_word = line.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    last_word.strip_suffix(b"\\").is_some_and(|word| word.iter().all(|byte| b"0123456789+-./eE".contains(byte)))
}

/// The first word of some text that starts with one, and the rest.
pub(super) fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    (word, rest.trim_ascii())
}

/// The words before any comment.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take_while(|word| word[0] != b'#')
}

pub(super) fn number<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}
