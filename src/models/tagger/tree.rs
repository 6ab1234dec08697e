//! Eisner's algorithm (1996) for the best projective dependency tree.
//!
//! Taking each word's best head by itself can give cycles and crossing arcs. This builds the best
//! span of every width from narrower ones, each with its head at one end, in cubic time. Its trees
//! have no crossing arcs, so every subtree is one unbroken phrase, which can be cut out as an
//! answer.

/// The best way found to build a span, and where it was split.
#[derive(Clone, Copy, Default)]
struct Best {
    score: f32,
    split: usize,
}

fn best(splits: impl Iterator<Item = usize>, score: impl Fn(usize) -> f32) -> Best {
    let options = splits.map(|split| Best { score: score(split), split });
    options.max_by(|left, right| left.score.total_cmp(&right.score)).unwrap_or_default()
}

/// Gives each word's head in the best tree, given `score(word, head)`. The one root is its own
/// head.
pub fn best_tree(length: usize, score: impl Fn(usize, usize) -> f32) -> Vec<usize> {
    // Both are indexed [head][far end]. An arc's span ends in the head's dependent; a whole span
    // needs no more.
    let mut arcs = vec![vec![Best::default(); length]; length];
    let mut wholes = arcs.clone();
    for width in 1..length {
        for (left, right) in (0..length - width).map(|left| (left, left + width)) {
            let between = best(left..right, |split| {
                wholes[left][split].score + wholes[right][split + 1].score
            });
            arcs[left][right] = Best { score: between.score + score(right, left), ..between };
            arcs[right][left] = Best { score: between.score + score(left, right), ..between };
            wholes[left][right] = best(left + 1..right + 1, |last| {
                arcs[left][last].score + wholes[last][right].score
            });
            wholes[right][left] =
                best(left..right, |last| arcs[right][last].score + wholes[last][left].score);
        }
    }
    let root = best(0..length, |root| {
        wholes[root][0].score + wholes[root][length - 1].score + score(root, root)
    })
    .split;

    let mut heads = vec![root; length];
    let mut pending = vec![(root, 0), (root, length - 1)];
    while let Some((head, end)) = pending.pop() {
        if head != end {
            let dependent = wholes[head][end].split;
            let split = arcs[head][dependent].split;
            heads[dependent] = head;
            pending.extend([
                (dependent, end),
                (head.min(dependent), split),
                (head.max(dependent), split + 1),
            ]);
        }
    }
    heads
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_projective_tree(heads: &[usize]) -> bool {
        let descends = |word: usize, ancestor| {
            std::iter::successors(Some(word), |&at| Some(heads[at]))
                .take(heads.len())
                .any(|at| at == ancestor)
        };
        let roots: Vec<_> = (0..heads.len()).filter(|&word| heads[word] == word).collect();
        roots.len() == 1
            && heads.iter().enumerate().all(|(word, &head)| {
                descends(word, roots[0])
                    && (word.min(head)..word.max(head)).all(|between| descends(between, head))
            })
    }

    #[test]
    fn finds_the_best_of_all_projective_trees() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (1..=5_usize).cycle().take(40) {
            let scores: Vec<f32> = (0..length * length).map(|_| random.f32()).collect();
            let total = |heads: &Vec<usize>| {
                heads
                    .iter()
                    .enumerate()
                    .map(|(word, head)| scores[word * length + head])
                    .sum::<f32>()
            };
            let all = (0..length.pow(length as u32)).map(|code| {
                (0..length as u32).map(|word| code / length.pow(word) % length).collect::<Vec<_>>()
            });
            let expected = all
                .filter(|heads| is_projective_tree(heads))
                .max_by(|left, right| total(left).total_cmp(&total(right)));
            assert_eq!(
                best_tree(length, |word, head| scores[word * length + head]),
                expected.unwrap()
            );
        }
    }
}
