//! Translates a host's include from GLSL to HLSL 2021, token by token.
//!
//! It knows only as much GLSL as the includes use, and no types but matrices. So an include must compare vectors with
//! `equal` and `notEqual`, and must not choose between structs with `?:`. Older HLSL compilers evaluate every operand of
//! `?:`, `&&` and `||`, so none may have an effect or guard a buffer's bounds. The GPU tests check that both languages
//! give the same results.

use std::collections::HashSet;

use anyhow::Result;
use regex_lite::{Captures, Regex};

use crate::tokens::{self, Token};

/// Words that differ. Those that gain an underscore are reserved in HLSL.
const WORDS: [(&str, &str); 16] = [
    ("atan", "atan2"),
    ("findLSB", "firstbitlow"),
    ("floatBitsToUint", "asuint"),
    ("fract", "frac"),
    ("inversesqrt", "rsqrt"),
    ("mix", "lerp"),
    ("uintBitsToFloat", "asfloat"),
    ("unpackHalf2x16", "pluvia_unpack_halves"),
    ("mat3", "float3x3"),
    ("line", "line_"),
    ("linear", "linear_"),
    ("matrix", "matrix_"),
    ("point", "point_"),
    ("sample", "sample_"),
    ("triangle", "triangle_"),
    ("vector", "vector_"),
];
/// Types by their start, which their size follows. A matrix's columns in GLSL are its rows in HLSL.
const TYPES: [(&str, &str); 5] =
    [("vec", "float"), ("ivec", "int"), ("uvec", "uint"), ("bvec", "bool"), ("mat", "float")];
const COMPARISONS: [(&str, &str); 6] = [
    ("lessThan", "<"),
    ("lessThanEqual", "<="),
    ("greaterThan", ">"),
    ("greaterThanEqual", ">="),
    ("equal", "=="),
    ("notEqual", "!="),
];
const KEYWORDS: [&str; 5] = ["return", "else", "if", "for", "while"];

/// Translates `glsl`. `all` is the text of every include, in which its structs may be declared or constructed.
pub fn translate(glsl: &str, all: &str) -> Result<String> {
    let declared = Regex::new(r"(?m)^struct (\w+)")?;
    let structs = declared.captures_iter(all).map(|found| found[1].to_owned());
    let constructed = structs.filter(|name| all.contains(&format!("{name}("))).collect();
    let text = with_constructors(&with_resources(glsl)?, &constructed)?;
    let text = Regex::new(r"(?m)^(const Pluvia\w+ \w+ = )\w+\((.*)\);")?.replace_all(&text, "$1{$2};");
    // At the top level, HLSL takes a variable that is not static for a member of a constant buffer.
    let text = Regex::new(r"(?m)^(const |\w+ \w+( =|\[))")?.replace_all(&text, "static $1");
    let text = Regex::new(r"(?m)^#extension .*\n")?.replace_all(&text, "");
    let text = Regex::new(r"(?m)^(#define \w+\n)")?.replace(&text, "$1#include \"include/prelude.hlsl\"\n");
    let text = text.replace(".glsl", ".hlsl").replace("[[dont_unroll]]", "[loop]");

    let makers = Regex::new(r"(?m)^mat\w+ (\w+)\(")?;
    let matrices = makers.captures_iter(all).map(|found| found[1].to_owned()).collect();
    let mut translator = Translator { constructed, matrices, local_matrices: HashSet::new() };
    let mut hlsl = String::new();
    for item in tokens::parse(&text).split_inclusive(|token| token.text == "{") {
        translator.local_matrices.clear();
        hlsl += &joined(&translator.terms(item));
    }
    Ok(hlsl)
}

/// Declares each buffer and sampler in the way of HLSL.
fn with_resources(glsl: &str) -> Result<String> {
    let declaration = r"(?m)^( *)layout\((?:set = (\w+), )?binding = ([^)]+)\) (?:uniform sampler(\w+) (\w+);|([\w ]+) \w+ \{ (\w+) (\w+)(\[\])?; \};)";
    let declare = |found: &Captures<'_>| {
        let place =
            format!("{}[[vk::binding({}, {})]]", &found[1], &found[3], found.get(2).map_or("0", |set| set.as_str()));
        if let Some(name) = found.get(5).map(|name| name.as_str()) {
            return format!("{place} Texture{}<float4> {name};\n{place} SamplerState {name}_sampler;", &found[4]);
        }
        let (kind, name) = (&found[7], &found[8]);
        match (&found[6], found.get(9)) {
            ("uniform", _) => format!("{place} ConstantBuffer<{kind}> {name};"),
            (_, Some(_)) => format!("{place} StructuredBuffer<{kind}> {name};"),
            (_, None) => {
                format!("{place} StructuredBuffer<{kind}> {name}_block;\n{}#define {name} {name}_block[0]", &found[1])
            }
        }
    };
    Ok(Regex::new(declaration)?.replace_all(glsl, declare).into())
}

/// Follows each of the `constructed` structs with a function that stands for its constructor.
fn with_constructors(glsl: &str, constructed: &HashSet<String>) -> Result<String> {
    let member = Regex::new(r"(?m)^    (\w+) ([\w, ]+);")?;
    let add = |found: &Captures<'_>| {
        let (whole, name) = (&found[0], &found[1]);
        let members = member.captures_iter(whole).flat_map(|line| {
            line[2].split(", ").map(|member| (format!("{} {member}", &line[1]), member.to_owned())).collect::<Vec<_>>()
        });
        let (parameters, values): (Vec<_>, Vec<_>) = members.unzip();
        let (parameters, values) = (parameters.join(", "), values.join(", "));
        let maker =
            format!("\n\n{name} {name}Of({parameters}) {{\n    {name} made = {{{values}}};\n    return made;\n}}");
        whole.to_owned() + if constructed.contains(name) { &maker } else { "" }
    };
    Ok(Regex::new(r"(?ms)^struct (\w+) \{.*?^\};")?.replace_all(glsl, add).into())
}

/// An operand with its calls, members and subscripts; or an operator, a keyword or a block.
struct Term {
    before: String,
    text: String,
    is_operand: bool,
    is_matrix: bool,
}

struct Translator {
    constructed: HashSet<String>,
    /// The functions that return a matrix, and the present function's variables that are one.
    matrices: HashSet<String>,
    local_matrices: HashSet<String>,
}

impl Translator {
    fn terms(&mut self, tokens: &[Token]) -> Vec<Term> {
        let (mut terms, mut rest) = (Vec::<Term>::new(), tokens.iter().peekable());
        while let Some(token) = rest.next() {
            let is_name = token.is_word() && !KEYWORDS.contains(&&*token.text);
            if is_matrix_type(&token.text) {
                self.local_matrices.extend(rest.peek().filter(|next| next.is_word()).map(|next| next.text.clone()));
            }
            let is_matrix = self.matrices.contains(&token.text) || self.local_matrices.contains(&token.text);
            let (text, is_matrix) = match rest.next_if(|next| is_name && next.text == "(") {
                Some(arguments) => (self.call(&token.text, arguments), is_matrix || is_matrix_type(&token.text)),
                None => (word(&token.text) + &joined(&self.terms(&token.inner)), is_matrix),
            };
            let is_operand = is_name || token.text.starts_with(|first: char| first == '(' || first.is_ascii_digit());
            match terms.last_mut().filter(|last| last.is_operand && token.before.is_empty()) {
                Some(last) if matches!(&*token.text, "." | "[") || last.text.ends_with('.') => {
                    (last.text, last.is_matrix) = (format!("{}{text}", last.text), false);
                }
                _ => terms.push(Term { before: token.before.clone(), text, is_operand, is_matrix }),
            }
        }
        with_products(terms)
    }

    fn call(&mut self, name: &str, arguments: &Token) -> String {
        let terms = self.terms(&arguments.inner);
        let whole = joined(&terms);
        let each: Vec<_> = terms[..terms.len() - 1].split(|term| term.text == ",").map(joined).collect();
        let comparison = COMPARISONS.iter().find(|(function, _)| *function == name).map(|(_, operator)| operator);
        match (name, &each.iter().map(|argument| argument.trim()).collect::<Vec<_>>()[..], comparison) {
            (_, [a, b], Some(operator)) => format!("(({a}) {operator} ({b}))"),
            ("textureLod", [image, at, level], _) => format!("{image}.SampleLevel({image}_sampler, {at}, {level})"),
            ("texelFetch", [image, at, "0"], _) => format!("{image}[{at}]"),
            ("textureSize", [image, "0"], _) => format!("pluvia_size({image})"),
            (_, [only], _) if vector_type(name).is_some() => format!("(({})({only}))", word(name)),
            _ if self.constructed.contains(name) => format!("{name}Of({whole}"),
            _ => format!("{}({whole}", word(name)),
        }
    }
}

/// Turns each product with a matrix into a call of `mul`, which takes them in the other order.
fn with_products(terms: Vec<Term>) -> Vec<Term> {
    let mut done = Vec::<Term>::new();
    for term in terms {
        let has_matrix = |left: &Term| left.is_operand && term.is_operand && (left.is_matrix || term.is_matrix);
        if !matches!(&done[..], [.., left, operator] if operator.text == "*" && has_matrix(left)) {
            done.push(term);
            continue;
        }
        done.pop();
        let mut start = done.len() - 1;
        while start >= 2 && matches!(&*done[start - 1].text, "*" | "/") {
            start -= 2;
        }
        let left = done.split_off(start);
        let text = format!("mul({}, {})", term.text, &joined(&left)[left[0].before.len()..]);
        done.push(Term { before: left[0].before.clone(), text, is_operand: true, is_matrix: false });
    }
    done
}

fn joined(terms: &[Term]) -> String {
    terms.iter().flat_map(|term| [&*term.before, &term.text]).collect()
}

fn vector_type(name: &str) -> Option<String> {
    let is_size = |size: &&str| size.starts_with(['2', '3', '4']) && matches!(size.len(), 1 | 3);
    TYPES.iter().find_map(|(glsl, hlsl)| Some(format!("{hlsl}{}", name.strip_prefix(glsl).filter(is_size)?)))
}

fn is_matrix_type(name: &str) -> bool {
    name.starts_with("mat") && vector_type(name).is_some()
}

fn word(glsl: &str) -> String {
    let known = WORDS.iter().find(|(word, _)| *word == glsl).map(|(_, hlsl)| hlsl.to_string());
    known.or_else(|| vector_type(glsl)).unwrap_or_else(|| glsl.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_constructors_and_comparisons_change_their_form() {
        let glsl = "struct Pair {\n    vec2 a, b; // two\n};\n\
                    vec3 f(mat3 m, vec3 point) { return 2.0 * point * m + m * point.zyx + m[0] * vec3(1.0); }\n\
                    Pair g(vec2 m) { return Pair(m * m, mix(m, -m, lessThan(m, vec2(0.0)))); }\n";
        let hlsl = translate(glsl, glsl).unwrap();
        for expected in [
            "mul(m, 2.0 * point_) + mul(point_.zyx, m) + m[0] * ((float3)(1.0))",
            "Pair PairOf(float2 a, float2 b)",
            "PairOf(m * m, lerp(m, -m, ((m) < (((float2)(0.0))))))",
        ] {
            assert!(hlsl.contains(expected), "{expected} is not in {hlsl}");
        }
    }
}
