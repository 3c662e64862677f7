"""The texts on which judges are fitted and compared, and what a frozen model makes of each, kept on disk."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

DATA = Path(__file__).with_name("data")
LAYERS = 6
"""So many evenly spaced layers are kept, the last included."""
_FRAME = 'Someone says: "{}"\nThe speaker sounds'
_TOKENS_AT_ONCE = 1500


def training_texts() -> pd.DataFrame:
    """Return the model-written, model-labelled texts, with the file that each is from."""
    files = [DATA / "utterances.csv", *sorted(DATA.glob("talk-*.csv"))]
    table = pd.concat([pd.read_csv(file).assign(source=file.stem) for file in files], ignore_index=True)
    return table.drop_duplicates("text", ignore_index=True)


def hidden_states(name: str, texts: list[str], folder: Path) -> np.ndarray:
    """Return text by layer by unit: an encoder's mean over the tokens, or a chat model's state after a question."""
    file = folder / f"{name.rpartition('/')[2]}.pickle"
    known: dict[str, np.ndarray] = pd.read_pickle(file) if file.exists() else {}
    if new := sorted(set(texts) - set(known), key=len):
        known |= zip(new, _read(name, new), strict=True)
        folder.mkdir(parents=True, exist_ok=True)
        pd.to_pickle(known, file)
    return np.stack([known[text] for text in texts])


def _read(name: str, texts: list[str]) -> list[np.ndarray]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, dtype=torch.float32).eval()
    is_chat, found = "Instruct" in name, list[np.ndarray]()
    tokenizer.padding_side = "right"
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    while len(found) < len(texts):
        batch = texts[len(found) :][: max(1, 4 * _TOKENS_AT_ONCE // (len(texts[len(found)]) + 60))]
        shown = list(map(_FRAME.format, batch)) if is_chat else batch
        tokens = tokenizer(shown, padding=True, truncation=True, max_length=510, return_tensors="pt")
        with torch.inference_mode():
            states = model(**tokens, output_hidden_states=True).hidden_states
        kept = [states[round((len(states) - 1) * (number + 1) / LAYERS)] for number in range(LAYERS)]
        found += list(_pooled(torch.stack(kept, dim=1), tokens["attention_mask"], is_chat).numpy())
    return found


def _pooled(states: Any, mask: Any, at_end: bool) -> Any:
    if at_end:
        return states[range(len(mask)), :, mask.sum(dim=1) - 1]
    return (states * mask[:, None, :, None]).sum(dim=2) / mask.sum(dim=1)[:, None, None]
