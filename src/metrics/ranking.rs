//! This module measures how well scores tell good items from bad.

/// Returns the chance that a good item outscores a bad one, if there are both. A tie counts half.
pub fn area_under_curve(items: impl Iterator<Item = (f32, bool)>) -> Option<f64> {
    let (good, bad): (Vec<_>, Vec<_>) = items.partition(|&(_, is_good)| is_good);
    let pairs = good.iter().flat_map(|good| bad.iter().map(|bad| good.0.total_cmp(&bad.0) as i8));
    let wins: f64 = pairs.map(|order| f64::from(order + 1) / 2.0).sum();
    (!good.is_empty() && !bad.is_empty()).then(|| wins / (good.len() * bad.len()) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_the_pairs_that_are_in_order() {
        let items = [(0.9, true), (0.5, true), (0.5, false), (0.7, false)];
        assert_eq!(area_under_curve(items.into_iter()), Some(2.5 / 4.0));
        assert_eq!(area_under_curve(items.into_iter().take(2)), None);
    }
}
