"""Loads any masked language model, and runs it with the vocabulary head at chosen positions only."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer
from transformers.utils.hub import cached_file

from evenhand.schema.errors import EvenhandError

_ADVICE = "Give a masked language model, such as google-bert/bert-base-uncased, by its name or its folder."


@dataclass(frozen=True)
class Source:
    """A model that is known to exist. Its weights are loaded only when they are needed."""

    name: str
    """A name on the Hugging Face hub, or an absolute path."""
    config: Any
    tokenizer: Any

    @property
    def longest_input(self) -> int:
        positions = getattr(self.config, "max_position_embeddings", 512)
        # RoBERTa's family numbers positions from past the padding token, and so has 514 for 512 tokens.
        return int(min(self.tokenizer.model_max_length, positions - 2 if positions % 8 == 2 else positions))

    @property
    def frame(self) -> tuple[list[int], list[int]]:
        """The special tokens that go before and after a text."""
        ids = self.tokenizer(self.tokenizer.mask_token)["input_ids"]
        at = ids.index(self.tokenizer.mask_token_id)
        return ids[:at], ids[at + 1 :]

    @cached_property
    def identity(self) -> str:
        """Changes when the weights do, so that work kept from another model is never taken up."""
        if not Path(self.name).is_dir():
            return Path(cached_file(self.name, "config.json") or "").parent.name  # the revision's hash
        digest = hashlib.sha256()
        for path in sorted(Path(self.name).iterdir()):
            if path.suffix in (".safetensors", ".bin") or path.name in ("config.json", "tokenizer.json"):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def load(self, **options: Any) -> Any:
        try:
            model, report = AutoModelForMaskedLM.from_pretrained(
                self.name, output_loading_info=True, dtype=torch.float32, **options
            )
        except Exception as error:  # each weight format and the hub's client raise their own kinds
            raise EvenhandError(f"cannot load the weights of {self.name}: {_gist(error)}") from error
        if report["missing_keys"]:
            raise EvenhandError(
                f"{self.name} has no trained weights for {min(report['missing_keys'])}, so its predictions "
                f"would be random. {_ADVICE}"
            )
        return model


def find(name: str) -> Source:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    path = Path(name).expanduser()
    if name and path.exists():
        if not (path / "config.json").is_file():
            raise EvenhandError(f"{name} is not a model's folder: it holds no config.json. {_ADVICE}")
        name = str(path.resolve())
    elif not name or path.is_absolute() or name.startswith(".") or len(path.parts) > 2:
        raise EvenhandError(f"the model folder {name!r} does not exist. {_ADVICE}")
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # as in `Source.load`
        raise EvenhandError(
            f"cannot load the model {name}: {_gist(error)} Check its name and your connection. "
            "To work offline, give the folder of a model that you have downloaded."
        ) from error
    if type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING or config.is_encoder_decoder:
        raise EvenhandError(f"{name} is a {config.model_type} model, which fills in no masks. {_ADVICE}")
    if (
        not tokenizer.is_fast
        or tokenizer.mask_token is None
        or len(tokenizer) <= len(tokenizer.all_special_ids)
    ):
        raise EvenhandError(f"{name} lacks a tokenizer with a mask token and character offsets. {_ADVICE}")
    return Source(name, config, tokenizer)


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bf16() -> bool:
    """Only where the hardware has it: emulated, it is slower than fp32."""
    if device().type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return device().type == "cpu" and any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def describe_device(bf16: bool) -> str:
    return f"{device().type}, {'bf16' if bf16 else 'fp32'}"


def logits_at(model: Any, inputs: dict[str, Any], positions: Any) -> torch.Tensor:
    """One row of logits for each position, which is anything that indexes a batch by sequence and token.

    Every architecture names its head differently, but all feed it the encoder's last hidden state.
    """

    def keep_positions(_module: Any, _arguments: Any, output: Any) -> None:
        output["last_hidden_state"] = output["last_hidden_state"][positions].float().unsqueeze(0)

    with model.base_model.register_forward_hook(keep_positions):
        logits: torch.Tensor = model(**inputs).logits[0]
    return logits.float()


def _gist(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".") + "."
