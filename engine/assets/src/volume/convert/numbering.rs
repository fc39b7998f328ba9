//! Reads frame numbers out of files' names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

/// Decimal numbers count as substeps only if at least this share of the steps from the first to the last exists. A
/// version before a frame number, as in `sim_2.0001`, leaves nearly all of them out.
const FEWEST_SUBSTEPS: f64 = 0.75;

/// One way to split a file's name into a pattern and a frame number.
#[derive(Clone)]
pub struct NumberedName {
    /// The name, with `#` for the number.
    pub pattern: String,
    pub number: f64,
}

impl NumberedName {
    fn new(name: &str, number: Range<usize>) -> Self {
        let pattern = format!("{}#{}", &name[..number.start], &name[number.end..]);
        Self { pattern, number: name[number].parse().unwrap_or_default() }
    }
}

/// Every run of digits, from the last.
fn digits(name: &str) -> Vec<Range<usize>> {
    let (mut rest, mut runs) = (name, vec![]);
    while let Some(last) = rest.rfind(|letter: char| letter.is_ascii_digit()) {
        rest = name[..last].trim_end_matches(|letter: char| letter.is_ascii_digit());
        runs.push(rest.len()..last + 1);
    }
    runs
}

/// The patterns that have a frame 0, which tell a minus sign from a hyphen.
struct Zeros(HashSet<String>);

impl Zeros {
    fn of(names: &[String]) -> Self {
        let readings = names.iter().flat_map(|name| digits(name).into_iter().map(|run| NumberedName::new(name, run)));
        Self(readings.filter(|reading| reading.number == 0.0).map(|reading| reading.pattern).collect())
    }

    /// A dash is a sign after another separator, as in `smoke_-2`, and where the frames run on to zero without it, as
    /// `smoke-2` does to `smoke0`. It is never one in a sequence that has `-0`.
    fn read(&self, name: &str, number: Range<usize>) -> NumberedName {
        let plain = NumberedName::new(name, number.clone());
        let Some(before) = name[..number.start].strip_suffix('-') else { return plain };
        let signed = NumberedName::new(name, before.len()..number.end);
        let is_sign = !before.ends_with(char::is_alphanumeric) || self.0.contains(&signed.pattern);
        // The substeps just before zero do start with `-0`.
        let is_zero = self.0.contains(&plain.pattern) && !name[number].contains('.');
        if is_sign && !is_zero { signed } else { plain }
    }
}

/// The least difference between two of these rising numbers.
fn least_step(numbers: &[f64]) -> f64 {
    numbers.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).fold(1.0, f64::min)
}

/// How many files these rising numbers have for each whole frame.
pub fn substeps(numbers: &[f64]) -> f64 {
    least_step(numbers).recip().round()
}

/// The last number with its fraction, if it has one. One that follows a letter is a version, as in `v1.2`.
fn decimal(name: &str, zeros: &Zeros) -> Option<NumberedName> {
    let runs = digits(name);
    let number = match &runs[..] {
        [fraction, whole, ..] if &name[whole.end..fraction.start] == "." => whole.start..fraction.end,
        runs => runs.first()?.clone(),
    };
    (!name[..number.start].ends_with(char::is_alphabetic)).then(|| zeros.read(name, number))
}

fn are_substeps(mut numbers: Vec<f64>) -> bool {
    numbers.sort_by(f64::total_cmp);
    let (first, last) = (numbers[0], numbers[numbers.len() - 1]);
    first.floor() < last.floor()
        && numbers.iter().any(|number| number.fract() != 0.0)
        && numbers.len() as f64 >= FEWEST_SUBSTEPS * ((last - first) * substeps(&numbers) + 1.0)
}

/// Each name's pattern and frame. The frame is the last number that varies, so that a version may follow it.
pub fn read(names: &[String]) -> Vec<NumberedName> {
    let zeros = Zeros::of(names);
    let decimals: Vec<_> = names.iter().map(|name| decimal(name, &zeros)).collect();
    let mut timed = BTreeMap::<_, Vec<_>>::new();
    decimals.iter().flatten().for_each(|found| timed.entry(&found.pattern).or_default().push(found.number));
    timed.retain(|_, numbers| are_substeps(std::mem::take(numbers)));

    let wholes = |name: &String| digits(name).into_iter().map(|run| zeros.read(name, run)).collect();
    let wholes: Vec<Vec<NumberedName>> = names.iter().map(wholes).collect();
    let mut sharing = HashMap::<_, usize>::new();
    wholes.iter().flatten().for_each(|reading| *sharing.entry(&reading.pattern).or_default() += 1);

    let choose = |index: usize| {
        let substep = decimals[index].as_ref().filter(|reading| timed.contains_key(&reading.pattern));
        let varying = wholes[index].iter().find(|reading| sharing[&reading.pattern] > 1);
        let found = substep.or(varying).or(wholes[index].first());
        found.cloned().unwrap_or_else(|| NumberedName { pattern: names[index].clone(), number: 0.0 })
    };
    (0..names.len()).map(choose).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn signs_and_fractions_are_told_from_separators_and_versions() {
        let cases: [(&str, &[f64]); 12] = [
            ("a_-002 a_-001 a_0000 a_0001", &[-2.0, -1.0, 0.0, 1.0]),
            ("a.-0010 a.-0009", &[-10.0, -9.0]),
            ("-1 0 1", &[-1.0, 0.0, 1.0]),
            ("a-1 a0 a1", &[-1.0, 0.0, 1.0]),
            ("a--1 a-0 a-1", &[-1.0, 0.0, 1.0]),
            ("a_-1_v2 a_0_v2 a_1_v2", &[-1.0, 0.0, 1.0]),
            ("a-1 a-2", &[1.0, 2.0]),
            ("a_-0 a_-1", &[0.0, 1.0]),
            ("a.-1 a.-0.5 a.0 a.0.5 a.1", &[-1.0, -0.5, 0.0, 0.5, 1.0]),
            ("a_01.00 a_01.33 a_01.67 a_02.00", &[1.0, 1.33, 1.67, 2.0]),
            ("a_v1.8 a_v1.9 a_v1.10", &[8.0, 9.0, 10.0]),
            ("a_2.0001 a_2.0002", &[1.0, 2.0]),
        ];
        for (names, numbers) in cases {
            let readings = super::read(&names.split(' ').map(String::from).collect::<Vec<_>>());
            assert_eq!(readings.iter().map(|reading| reading.number).collect::<Vec<_>>(), numbers, "{names}");
            assert!(readings.iter().all(|reading| reading.pattern == readings[0].pattern), "{names}");
        }
        let takes = super::read(&["a_1.01", "a_1.02", "a_2.01", "a_2.02"].map(String::from));
        assert_eq!([&takes[1].pattern, &takes[2].pattern], ["a_1.#", "a_2.#"]);
    }
}
