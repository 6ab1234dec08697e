//! Lists of numbers, such as pages, as people write them.

/// Writes ascending `numbers` as a list such as "2, 5–7".
pub fn listed(numbers: &[u32]) -> String {
    let runs = numbers.chunk_by(|left, right| left + 1 == *right).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// Reads the numbers from 1 to `last` that `list` names, ascending. `noun` is what they count.
#[cfg(any(feature = "files", test))]
pub fn parse(list: &str, last: u32, noun: &str) -> Result<Vec<u32>, String> {
    let plain =
        list.to_lowercase().replace(['–', '—'], "-").replace(" to ", "-").replace(" and ", ",");
    let plain = plain.split('-').map(str::trim).collect::<Vec<_>>().join("-");
    let unclear = || format!("“{list}” is not a list of {noun}s. Write it like 3-7, 12");
    let mut numbers = std::collections::BTreeSet::new();
    for part in plain.split([',', ';', ' ']).filter(|part| !part.is_empty()) {
        let (from, to) = part.split_once('-').unwrap_or((part, part));
        let from: u32 = from.parse().map_err(|_| unclear())?;
        let to = if to.is_empty() { last.max(from) } else { to.parse().map_err(|_| unclear())? };
        if from > to {
            return Err(unclear());
        } else if from == 0 || to > last {
            return Err(format!(
                "there is no {noun} {}. The file has {last}",
                if from == 0 { 0 } else { to }
            ));
        }
        numbers.extend(from..=to);
    }
    if numbers.is_empty() { Err(unclear()) } else { Ok(numbers.into_iter().collect()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_as_people_type_it() {
        for list in ["2, 5-7", "5 – 7;2", "2 and 5 to 7", "2 5-", "2,5,6,7,6"] {
            assert_eq!(listed(&parse(list, 7, "page").unwrap()), "2, 5–7", "{list}");
        }
        for (list, cause) in
            [("3-9", "no page 9"), ("0", "no page 0"), ("5-2", "not a list"), ("iv", "not a list")]
        {
            assert!(parse(list, 7, "page").unwrap_err().contains(cause), "{list}");
        }
    }
}
