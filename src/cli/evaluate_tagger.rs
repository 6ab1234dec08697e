use super::{args::EvaluateTagger, bundles::BuiltIn, files};
use crate::{corpus::conllu, error::Result, models::tagger::Tagger, nn::device::cpu, train};

pub fn run(arguments: &EvaluateTagger, built_in: BuiltIn) -> Result<()> {
    let mut sentences = conllu::parse(&files::name(&arguments.data), &files::read_data(&arguments.data)?)?;
    if arguments.retokenize {
        sentences = sentences.iter().map(conllu::retokenize).collect();
    }
    let tagger = Tagger::load(&built_in.open(&arguments.tagger)?, &cpu())?;
    let scores = pollster::block_on(train::tagger::score(&tagger, &sentences))?;
    files::write_result(None, &(serde_json::to_string(&crate::metrics::rounded(scores)).expect("plain data") + "\n"))
}
