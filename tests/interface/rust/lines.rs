//! Writes the lines of one public item.

use std::collections::BTreeMap;

use quote::{ToTokens, quote};
use syn::fold::{self, Fold};
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, FnArg, Generics, ImplItem, Item, Signature, Token, TraitItem, Type, parse_quote};

use super::modules::{Crate, Place, gates, has, is_public};

/// The module in which names are read.
pub struct Scope<'a> {
    pub source: &'a Crate,
    /// The public path of all that has one.
    pub paths: &'a BTreeMap<Place, String>,
    pub module: &'a [String],
}

/// Gives every path in full, and as a host would write it.
impl Fold for Scope<'_> {
    fn fold_path(&mut self, path: syn::Path) -> syn::Path {
        let place = self.place(&path);
        // Hosts cannot name these, and meet them only as what a buffer holds.
        if place[0] == "pluvia_shaders" {
            return parse_quote!(Opaque);
        }
        let public = self.paths.get(&place).filter(|_| place[0] == "crate").cloned();
        let (full, last) = (public.unwrap_or(place.join("::")), path.segments.into_iter().next_back().unwrap());
        let mut path: syn::Path = syn::parse_str(&full).unwrap();
        path.segments.last_mut().unwrap().arguments = fold::fold_path_arguments(self, last.arguments);
        path
    }
}

impl Scope<'_> {
    pub fn item(&mut self, path: &str, item: &Item) -> Vec<String> {
        match item {
            Item::Const(item) => vec![format!("{path}: const {}", self.of_type(&item.ty))],
            Item::Static(item) => vec![format!("{path}: static {}", self.of_type(&item.ty))],
            Item::Type(item) => vec![format!("{path}{} = {}", self.generics(&item.generics), self.of_type(&item.ty))],
            Item::Fn(item) => vec![format!("{path}: {}", self.signature(&item.sig))],
            Item::Struct(item) => {
                let head = format!("{path}{}: struct", self.generics(&item.generics));
                let is_shown = |field: &syn::Field| is_public(&field.vis, &field.attrs);
                let fields = self.fields(path, &head, &item.fields, &item.attrs, is_shown);
                [fields, self.attributes(path, &item.attrs)].concat()
            }
            Item::Enum(item) => {
                let shown = || item.variants.iter().filter(|variant| !has(&variant.attrs, "doc(hidden)"));
                let names = members(shown().map(|variant| variant.ident.to_string()), &item.attrs);
                let mut lines = vec![format!("{path}{}: enum {names}", self.generics(&item.generics))];
                for syn::Variant { attrs, ident, fields, .. } in shown() {
                    let path = format!("{path}::{ident}");
                    lines
                        .extend(gated(self.fields(&path, &format!("{path}: variant"), fields, attrs, |_| true), attrs));
                }
                [lines, self.attributes(path, &item.attrs)].concat()
            }
            Item::Trait(item) => self.of_trait(path, item),
            _ => vec![format!("{path}: mod")],
        }
    }

    pub fn implementation(&mut self, block: &syn::ItemImpl) -> Vec<String> {
        let owner = match &*block.self_ty {
            Type::Path(owner) => Some(&owner.path),
            _ => None,
        };
        let places = [owner, block.trait_.as_ref().map(|named| &named.1)].into_iter().flatten();
        let ours: Vec<_> = places.map(|path| self.place(path)).filter(|place| place[0] == "crate").collect();
        if ours.is_empty() || ours.iter().any(|at| !self.paths.contains_key(at)) || has(&block.attrs, "doc(hidden)") {
            return vec![];
        }
        let (mut owner, bounds) = (self.of_type(&block.self_ty), self.generics(&block.generics));
        let bounds = if bounds.contains(':') { format!(" for {bounds}") } else { String::new() };
        let mut lines = vec![];
        if let Some((_, named, _)) = &block.trait_ {
            owner = format!("{owner}: impl {}", text(self.fold_path(named.clone())));
            lines.push(format!("{owner}{bounds}"));
        }
        for member in &block.items {
            let (name, kind, attributes) = match member {
                ImplItem::Fn(one) if is_public(&one.vis, &one.attrs) => {
                    (&one.sig.ident, self.signature(&one.sig), &one.attrs)
                }
                ImplItem::Const(one) if is_public(&one.vis, &one.attrs) => {
                    (&one.ident, format!("const {}", self.of_type(&one.ty)), &one.attrs)
                }
                ImplItem::Type(one) => (&one.ident, format!("type {}", self.of_type(&one.ty)), &one.attrs),
                _ => continue,
            };
            lines.extend(gated(vec![format!("{owner}::{name}: {kind}{bounds}")], attributes));
        }
        gated(lines, &block.attrs)
    }

    fn of_trait(&mut self, path: &str, item: &syn::ItemTrait) -> Vec<String> {
        let (mut lines, mut required) = (vec![], vec![]);
        for member in &item.items {
            let (name, kind, is_provided) = match member {
                TraitItem::Fn(one) => (&one.sig.ident, self.signature(&one.sig), one.default.is_some()),
                TraitItem::Const(one) => {
                    (&one.ident, format!("const {}", self.of_type(&one.ty)), one.default.is_some())
                }
                TraitItem::Type(one) => (&one.ident, format!("type{}", self.bounds(&one.bounds)), false),
                _ => continue,
            };
            lines.push(format!("{path}::{name}: {kind}"));
            required.extend((!is_provided).then(|| name.to_string()));
        }
        let (generics, bounds) = (self.generics(&item.generics), self.bounds(&item.supertraits));
        let kind = if item.unsafety.is_some() { "unsafe trait" } else { "trait" };
        lines.push(format!("{path}{generics}: {kind}{bounds} {}", members(required.into_iter(), &[])));
        lines
    }

    fn fields(
        &mut self,
        path: &str,
        head: &str,
        fields: &Fields,
        attributes: &[Attribute],
        is_shown: fn(&syn::Field) -> bool,
    ) -> Vec<String> {
        let names = || fields.members().map(text);
        let whole = if fields.iter().all(is_shown) { members(names(), attributes) } else { "{ .. }".into() };
        let shown = names().zip(fields).filter(|(_, field)| is_shown(field));
        let lines = shown.flat_map(|(name, field)| {
            let converts = if has(&field.attrs, "from") { "#[from] " } else { "" };
            gated(vec![format!("{path}.{name}: {converts}{}", self.of_type(&field.ty))], &field.attrs)
        });
        lines.chain([format!("{head} {whole}")]).collect()
    }

    /// A derived trait has the line that one written by hand would.
    fn attributes(&mut self, path: &str, attributes: &[Attribute]) -> Vec<String> {
        let named = |name| attributes.iter().filter(move |attribute| attribute.path().is_ident(name));
        let parser = Punctuated::<syn::Path, Token![,]>::parse_terminated;
        let derived = named("derive").flat_map(|list| list.parse_args_with(parser).unwrap());
        let derived = derived.map(|name| format!("{path}: impl {}", text(self.fold_path(name))));
        derived.chain(named("repr").map(|layout| format!("{path}: {}", text(layout)))).collect()
    }

    fn signature(&mut self, signature: &Signature) -> String {
        let Signature { constness, unsafety, generics, inputs, output, .. } = self.fold_signature(signature.clone());
        let inputs = inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) => &receiver.ty,
            FnArg::Typed(parameter) => &parameter.ty,
        });
        let clause = &generics.where_clause;
        text(quote!(#constness #unsafety fn #generics(#(#inputs),*) #output #clause))
    }

    fn generics(&mut self, generics: &Generics) -> String {
        let generics = self.fold_generics(generics.clone());
        let clause = &generics.where_clause;
        text(quote!(#generics #clause))
    }

    fn bounds(&mut self, bounds: &Punctuated<syn::TypeParamBound, Token![+]>) -> String {
        if bounds.is_empty() {
            String::new()
        } else {
            self.of_type(&parse_quote!(impl #bounds)).replacen("impl", ":", 1)
        }
    }

    fn of_type(&mut self, written: &Type) -> String {
        text(self.fold_type(written.clone()))
    }

    fn place(&self, path: &syn::Path) -> Place {
        let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.source.resolve(self.module, &names)
    }
}

/// Adds the features that the lines need.
pub fn gated(lines: Vec<String>, attributes: &[Attribute]) -> Vec<String> {
    let gates: String = gates(attributes).map(|gate| format!(" {}", text(gate))).collect();
    let lines = lines.into_iter().filter(|_| !has(attributes, "cfg(test)"));
    lines.map(|line| if line.contains(&gates) { line } else { line + &gates }).collect()
}

/// All of the names, unless there may be more.
fn members(names: impl Iterator<Item = String>, attributes: &[Attribute]) -> String {
    let mut names: Vec<_> = if has(attributes, "non_exhaustive") { vec!["..".into()] } else { names.collect() };
    names.sort();
    format!("{{ {} }}", names.join(", ")).replace("{  }", "{}")
}

/// Tokens, spaced as a person would.
fn text(tokens: impl ToTokens) -> String {
    let mut text = tokens.to_token_stream().to_string().replace(" -> ", "\0");
    for mark in ["::", "<", ">", ",", ";", ":", "(", "?"] {
        text = text.replace(&format!(" {mark}"), mark);
    }
    for mark in ["::", "<", "&", "#", "?"] {
        text = text.replace(&format!("{mark} "), mark);
    }
    text.replace(",(", ", (").replace(",>", ">").replace('\0', " -> ")
}
