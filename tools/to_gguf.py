"""Convert a SmolLM2 or SmolLM3 checkpoint to GGUF, the file that Ollama and llama-server load.

python tools/to_gguf.py HuggingFaceTB/SmolLM3-3B smollm3.gguf --type Q4_0
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gguf import (
    MODEL_ARCH,
    GGMLQuantizationType,
    GGUFWriter,
    LlamaFileType,
    SpecialVocab,
    TokenType,
    get_tensor_name_map,
    quants,
)
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors import safe_open
from transformers import AutoConfig, AutoTokenizer

SPLITTERS = {"llama": "smollm", "smollm3": "llama-bpe"}
"""llama.cpp's name for the way that each architecture's tokenizer splits text."""
TYPES = ("F16", "Q8_0", "Q4_0")


def convert(source: str, target: Path, matrix_type: str) -> None:
    """Write the file under another name first, so that `make` never takes half of one for the whole."""
    wanted = ["*.safetensors", "*.json", "*.jinja"]
    folder = Path(source if Path(source).is_dir() else snapshot_download(source, allow_patterns=wanted))
    config = AutoConfig.from_pretrained(folder)
    if config.model_type not in SPLITTERS:
        raise SystemExit(f"{source} is not SmolLM2 or SmolLM3. Use llama.cpp's convert_hf_to_gguf.py.")
    target.parent.mkdir(parents=True, exist_ok=True)
    writer = GGUFWriter(unfinished := target.with_suffix(".part"), config.model_type)
    writer.add_file_type(LlamaFileType[f"MOSTLY_{matrix_type}"])
    describe_network(writer, config)
    describe_tokenizer(writer, folder, config)
    for name, values in tensors(folder, config):
        kind = GGMLQuantizationType[storage_type(name, values.ndim, matrix_type)]
        writer.add_tensor(name, quants.quantize(values, kind), raw_dtype=kind)
    for write in (writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file):
        write()
    writer.close()
    unfinished.replace(target)


def describe_network(writer: GGUFWriter, config: Any) -> None:
    sizes = {
        "block_count": config.num_hidden_layers,
        "context_length": config.max_position_embeddings,
        "embedding_length": config.hidden_size,
        "feed_forward_length": config.intermediate_size,
        "attention.head_count": config.num_attention_heads,
        "attention.head_count_kv": config.num_key_value_heads,
        "rope.dimension_count": config.hidden_size // config.num_attention_heads,
    }
    for key, size in sizes.items():
        writer.add_uint32(f"{config.model_type}.{key}", size)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)


def describe_tokenizer(writer: GGUFWriter, folder: Path, config: Any) -> None:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    kinds = [TokenType.NORMAL] * config.vocab_size
    for number, token in tokenizer.added_tokens_decoder.items():
        kinds[number] = TokenType.CONTROL if token.special else TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(SPLITTERS[config.model_type])
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(range(config.vocab_size))))
    writer.add_token_types(kinds)
    rest = SpecialVocab(folder, load_merges=True)  # Merges, the end token and the chat template.
    rest.add_special_token["bos"] = False
    rest.add_to_gguf(writer, quiet=True)


def tensors(folder: Path, config: Any) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Yield each weight under llama.cpp's name and in its layout, one at a time to spare memory."""
    names = get_tensor_name_map(MODEL_ARCH.LLAMA, config.num_hidden_layers)
    head_size = config.hidden_size // config.num_attention_heads
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, "pt") as weights:
            for key in weights.offset_keys():
                name, values = names[key.removesuffix(".weight")], weights.get_tensor(key).float().numpy()
                rotated = name.endswith(("attn_q", "attn_k"))
                yield f"{name}.weight", values[paired_rows(len(values), head_size)] if rotated else values


def paired_rows(rows: int, head_size: int) -> NDArray[np.int_]:
    """Return the order that makes neighbours of the channels that rotate together, which are half a head apart.

    >>> paired_rows(8, head_size=4).tolist()
    [0, 2, 1, 3, 4, 6, 5, 7]
    """
    head, place = np.divmod(np.arange(rows), head_size)
    return head * head_size + place // 2 + place % 2 * (head_size // 2)


def storage_type(name: str, dimensions: int, matrix_type: str) -> str:
    """Norms stay exact, and the embeddings, which also give the logits, keep at least 8 bits."""
    if dimensions == 1:
        return "F32"
    return "Q8_0" if matrix_type == "Q4_0" and not name.startswith("blk.") else matrix_type


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a folder, or a name on the Hugging Face Hub")
    parser.add_argument("target", type=Path)
    parser.add_argument("--type", choices=TYPES, default="F16", help="how the matrices are stored")
    arguments = parser.parse_args()
    convert(arguments.source, arguments.target, arguments.type)
