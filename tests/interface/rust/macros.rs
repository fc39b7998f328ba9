//! Expands a crate's own `macro_rules!`, since they declare public items.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

/// A part of either side of a rule.
enum Piece {
    Token(TokenTree),
    Group(Delimiter, Vec<Piece>),
    /// With its kind of fragment, on the left side.
    Variable(String, String),
    /// With its separator.
    Repeat(Vec<Piece>, Option<TokenTree>),
}

/// A variable's name, its turn in each repetition around it, and what it matched.
struct Capture(String, Vec<usize>, TokenStream);

/// The items that a call makes, by the first of the `rules` that matches it.
pub fn expand(rules: &TokenStream, call: &TokenStream) -> Vec<syn::Item> {
    let sides = rules.clone().into_iter().filter_map(|token| match token {
        TokenTree::Group(side) => Some(side.stream()),
        _ => None,
    });
    let made = sides.collect::<Vec<_>>().chunks(2).find_map(|rule| {
        let (pattern, mut captures) = (pieces(rule[0].clone(), true), vec![]);
        (|input: ParseStream| take(input, &pattern, &[], &mut captures)).parse2(call.clone()).ok()?;
        Some(fill(&pieces(rule[1].clone(), false), &[], &captures))
    });
    syn::parse2::<syn::File>(made.unwrap_or_else(|| panic!("no rule matches {call}"))).unwrap().items
}

fn pieces(side: TokenStream, is_pattern: bool) -> Vec<Piece> {
    let (mut tokens, mut found) = (side.into_iter(), vec![]);
    while let Some(token) = tokens.next() {
        found.push(match token {
            TokenTree::Group(group) => Piece::Group(group.delimiter(), pieces(group.stream(), is_pattern)),
            TokenTree::Punct(mark) if mark.as_char() == '$' => match tokens.next().unwrap() {
                TokenTree::Group(body) => {
                    let separator = tokens.next().filter(|token| !["*", "+", "?"].contains(&&*token.to_string()));
                    Piece::Repeat(pieces(body.stream(), is_pattern), separator.inspect(|_| drop(tokens.next())))
                }
                name if name.to_string() == "crate" => Piece::Token(name),
                name if is_pattern => Piece::Variable(name.to_string(), tokens.nth(1).unwrap().to_string()),
                name => Piece::Variable(name.to_string(), String::new()),
            },
            token => Piece::Token(token),
        });
    }
    found
}

fn take(input: ParseStream, pattern: &[Piece], turns: &[usize], captures: &mut Vec<Capture>) -> syn::Result<()> {
    for piece in pattern {
        match piece {
            Piece::Token(token) => expect(input, token)?,
            Piece::Group(_, inner) => {
                (|input: ParseStream| take(input, inner, turns, captures)).parse2(input.parse::<Group>()?.stream())?
            }
            Piece::Variable(name, kind) => captures.push(Capture(name.clone(), turns.into(), fragment(input, kind)?)),
            Piece::Repeat(inner, separator) => {
                for turn in 0.. {
                    let (trial, mut found) = (input.fork(), vec![]);
                    let is_joined = turn == 0 || separator.iter().all(|token| expect(&trial, token).is_ok());
                    if input.is_empty()
                        || !is_joined
                        || take(&trial, inner, &[turns, &[turn]].concat(), &mut found).is_err()
                    {
                        break;
                    }
                    input.advance_to(&trial);
                    captures.extend(found);
                }
            }
        }
    }
    Ok(())
}

fn expect(input: ParseStream, token: &TokenTree) -> syn::Result<()> {
    if input.parse::<TokenTree>()?.to_string() == token.to_string() { Ok(()) } else { Err(input.error("no match")) }
}

fn fragment(input: ParseStream, kind: &str) -> syn::Result<TokenStream> {
    Ok(match kind {
        "expr" => input.parse::<syn::Expr>()?.into_token_stream(),
        "ident" => input.parse::<syn::Ident>()?.into_token_stream(),
        "literal" => input.parse::<syn::Lit>()?.into_token_stream(),
        "meta" => input.parse::<syn::Meta>()?.into_token_stream(),
        "tt" => input.parse::<TokenTree>()?.into_token_stream(),
        "ty" => input.parse::<syn::Type>()?.into_token_stream(),
        "vis" => input.parse::<syn::Visibility>()?.into_token_stream(),
        _ => panic!("a macro takes a `{kind}`, which this match needs an arm for"),
    })
}

fn fill(template: &[Piece], turns: &[usize], captures: &[Capture]) -> TokenStream {
    let filled = |piece: &Piece| match piece {
        Piece::Token(token) => token.to_token_stream(),
        Piece::Group(delimiter, inner) => Group::new(*delimiter, fill(inner, turns, captures)).into_token_stream(),
        Piece::Variable(name, _) => {
            captures.iter().find(|capture| capture.0 == *name && turns.starts_with(&capture.1)).unwrap().2.clone()
        }
        Piece::Repeat(inner, separator) => (0..)
            .map(|turn| [turns, &[turn]].concat())
            .take_while(|turns| captures.iter().any(|one| one.1.starts_with(turns) && mentions(inner, &one.0)))
            .flat_map(|turns| {
                let separator = separator.as_ref().filter(|_| turns.last() != Some(&0));
                [separator.into_token_stream(), fill(inner, &turns, captures)]
            })
            .collect(),
    };
    template.iter().map(filled).collect()
}

fn mentions(template: &[Piece], variable: &str) -> bool {
    template.iter().any(|piece| match piece {
        Piece::Token(_) => false,
        Piece::Variable(name, _) => name == variable,
        Piece::Group(_, inner) | Piece::Repeat(inner, _) => mentions(inner, variable),
    })
}
