//! GLSL as a tree of tokens that keeps its spacing and comments, for the rewrites that make hosts' includes.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use regex_lite::Regex;

/// A word, a number, a mark, or a bracket with all that it encloses.
#[derive(Clone)]
pub struct Token {
    /// The spaces, comments and preprocessor lines in front of it.
    pub before: String,
    pub text: String,
    /// For an opening bracket, what follows it up to and with the closing one.
    pub inner: Vec<Token>,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

impl Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.before, self.text)?;
        self.inner.iter().try_for_each(|token| token.fmt(f))
    }
}

/// The tokens of a file. The last is empty, and holds the file's closing lines.
pub fn parse(text: &str) -> Vec<Token> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let token = r"0x\w+|\d+\.?\d*(?:e-?\d+)?u?|\w+|\*=|[=!<>]=|.|$";
        Regex::new(&format!(r"((?:\s|//.*|#.*)*)({token})")).expect("the pattern is valid")
    });
    let mut levels = vec![vec![]];
    for found in TOKEN.captures_iter(text) {
        let token = Token { before: found[1].into(), text: found[2].into(), inner: vec![] };
        let (opens, closes) = (matches!(&found[2], "(" | "[" | "{"), matches!(&found[2], ")" | "]" | "}"));
        levels.last_mut().into_iter().for_each(|level: &mut Vec<Token>| level.push(token.clone()));
        if opens {
            levels.push(vec![]);
        } else if closes && levels.len() > 1 {
            let inner = levels.pop().unwrap_or_default();
            levels
                .last_mut()
                .and_then(|level| level.last_mut())
                .into_iter()
                .for_each(|open| open.inner.clone_from(&inner));
        }
    }
    levels.concat()
}

pub fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(Token::to_string).collect()
}
