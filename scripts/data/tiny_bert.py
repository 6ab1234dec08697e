"""Saves a tiny random BERT, and what the transformers library makes of some texts. Usage: tiny_bert.py FOLDER"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoTokenizer, BertConfig, BertForMaskedLM

PIECES = "[PAD] [UNK] [CLS] [SEP] [MASK] the guild found ##ed ##er in 16 ##04 zoe . , ' s $ 北 — un ##known"
PAIRS = [("Zoë's guild—founded in 1604, 北京.", "1604"), ("The unknown xyzzy founder", "$ the\u00a0found\u00ader")]


def main() -> None:
    folder, pieces = Path(sys.argv[1]), PIECES.split()
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 12}
    torch.manual_seed(0)
    model = BertForMaskedLM(BertConfig(vocab_size=len(pieces), max_position_embeddings=128, **sizes)).eval()
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.6)
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n", encoding="utf-8")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}\n')

    rows = []
    for pair in PAIRS:
        inputs = AutoTokenizer.from_pretrained(folder)(*pair, return_tensors="pt")
        states = [round(value, 6) for value in model.bert(**inputs).last_hidden_state.flatten().tolist()]
        rows.append({"texts": pair, "ids": inputs["input_ids"][0].tolist(), "states": states})
    (folder / "expected.json").write_text(json.dumps(rows) + "\n")


if __name__ == "__main__":
    main()
