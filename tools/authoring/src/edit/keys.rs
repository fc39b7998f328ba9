//! Reads and changes the keys of a TOML table, however the user spelt and laid them out.

use pluvia_assets::normal_key;
use toml_edit::{Array, Item, RawString, Table, TableLike, Value};

/// The tables under a key, in the file's order, whether they are written inline, as `[name]` or as `[[name]]`.
pub fn tables<'a>(parent: &'a mut dyn TableLike, name: &str) -> Vec<&'a mut dyn TableLike> {
    let mut tables = Vec::<(_, &mut dyn TableLike)>::new();
    for (_, item) in parent.iter_mut().filter(|(key, _)| is_key(key, name)) {
        match item {
            Item::ArrayOfTables(list) => tables.extend(list.iter_mut().map(|table| (table.position(), table as _))),
            Item::Value(Value::Array(list)) => {
                tables.extend(list.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| (None, table as _)));
            }
            other => tables.extend(other.as_table_like_mut().map(|table| (None, table))),
        }
    }
    tables.sort_by_key(|table| table.0);
    tables.into_iter().map(|table| table.1).collect()
}

/// Removes the tables under a key that `is_kept` refuses.
pub fn retain(parent: &mut dyn TableLike, name: &str, is_kept: impl Fn(&dyn TableLike) -> bool) {
    let mut emptied = Vec::new();
    for (key, item) in parent.iter_mut().filter(|(key, _)| is_key(key, name)) {
        let is_left = match item {
            Item::ArrayOfTables(list) => {
                list.retain(|table| is_kept(table));
                !list.is_empty()
            }
            Item::Value(Value::Array(list)) => {
                list.retain(|value| value.as_inline_table().is_none_or(|table| is_kept(table)));
                true
            }
            other => other.as_table_like().is_none_or(&is_kept),
        };
        emptied.extend((!is_left).then(|| key.get().to_owned()));
    }
    emptied.iter().for_each(|key| drop(parent.remove(key)));
}

/// Adds a table after the others under a key, written as they are.
pub fn push(parent: &mut dyn TableLike, name: &str, table: Table) {
    let key = spelling_of(parent, name).unwrap_or_else(|| name.into());
    let mut list = match parent.get_mut(&key) {
        Some(Item::Value(inline)) => {
            if !inline.is_array() {
                let (decor, only) = (inline.decor().clone(), inline.clone());
                *inline = Value::from_iter([only]);
                *inline.decor_mut() = decor;
            }
            return inline.as_array_mut().into_iter().for_each(|list| list.push(table.clone().into_inline_table()));
        }
        Some(Item::Table(only)) => toml_edit::ArrayOfTables::from_iter([only.clone()]),
        other => other.and_then(|item| item.as_array_of_tables().cloned()).unwrap_or_default(),
    };
    list.push(table);
    *parent.entry(&key).or_insert(Item::None) = list.into();
}

/// The table that holds a key such as `rain.wind`, and the rest of that key. Missing groups are made if `makes_groups`.
pub fn holder<'a, 'key>(
    table: &'a mut dyn TableLike,
    key: &'key str,
    makes_groups: bool,
) -> Option<(&'a mut dyn TableLike, &'key str)> {
    let Some((group, rest)) = key.split_once('.').filter(|_| spelling_of(table, key).is_none()) else {
        return Some((table, key));
    };
    if makes_groups && spelling_of(table, group).is_none() {
        let mut dotted = Table::new();
        dotted.set_dotted(true);
        table.insert(group, dotted.into());
    }
    let mut groups = tables(table, group);
    let known = groups.iter().position(|group| spelling_of(&**group, rest).is_some());
    let index = known.or(groups.len().checked_sub(1))?;
    holder(groups.swap_remove(index), rest, makes_groups)
}

pub fn get<'a>(table: &'a dyn TableLike, name: &str) -> Option<&'a Value> {
    table.get(&spelling_of(table, name)?)?.as_value()
}

/// A key's list of texts, or its one text.
pub fn texts(table: &dyn TableLike, name: &str) -> Vec<String> {
    let list = get(table, name)
        .into_iter()
        .flat_map(|value| value.as_array().map_or(vec![value], |list| list.iter().collect()));
    list.filter_map(Value::as_str).map(String::from).collect()
}

/// A number as a person would type it: to four places, or seven if it is small, and with no point if it is whole.
pub fn number(number: f64) -> Value {
    let places = if number.abs() < 0.1 { 1e7 } else { 1e4 };
    let rounded = (number * places).round() / places;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 { (rounded as i64).into() } else { rounded.into() }
}

pub fn numbers(numbers: impl IntoIterator<Item = f64>) -> Value {
    Array::from_iter(numbers.into_iter().map(number)).into()
}

/// Whether a key as typed is `name`.
pub fn is_key(typed: &str, name: &str) -> bool {
    normal_key(typed) == name
}

/// How a table spells a key.
pub fn spelling_of(table: &dyn TableLike, name: &str) -> Option<String> {
    table.iter().map(|(key, _)| key).filter(|key| is_key(key, name)).last().map(String::from)
}

pub fn set(table: &mut dyn TableLike, name: &str, mut value: Value) {
    let key = spelling_of(table, name).unwrap_or_else(|| name.into());
    match table.get_mut(&key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(&key, Item::Value(value))),
    }
}

/// Removes a key. Its comments move to above the first key that is left.
pub fn remove(table: &mut dyn TableLike, name: &str) {
    while let Some(key) = spelling_of(table, name) {
        let above = raw(table.key(&key).and_then(|key| key.leaf_decor().prefix())).to_owned();
        let item = table.remove(&key).unwrap_or_default();
        let comments = [&above, raw(item.as_value().and_then(|value| value.decor().suffix()))].map(str::trim);
        let comments: String =
            comments.iter().filter(|comment| !comment.is_empty()).map(|comment| format!("{comment}\n")).collect();
        if let Some((mut first, _)) = table.iter_mut().next().filter(|_| !comments.is_empty()) {
            let prefix = comments + raw(first.leaf_decor().prefix());
            first.leaf_decor_mut().set_prefix(prefix);
        }
    }
}

pub fn has_comment(rule: &Table) -> bool {
    let mut bare = rule.clone();
    // A `#` in a pattern is no comment.
    for value in bare.iter_mut().filter_map(|(_, item)| item.as_value_mut()) {
        let blank = |value: &mut Value| {
            *value = Value::from(0).decorated(raw(value.decor().prefix()), raw(value.decor().suffix()))
        };
        match value.as_array_mut() {
            Some(list) => list.iter_mut().for_each(blank),
            None => blank(value),
        }
    }
    [raw(rule.decor().prefix()), raw(rule.decor().suffix()), &bare.to_string()].iter().any(|text| text.contains('#'))
}

pub fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
