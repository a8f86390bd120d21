"""Detectors that fine-tune a pretrained encoder."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Self

import torch
from safetensors.torch import load_model, save_model
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging as library

from twotruths.detectors.neural.batches import Tokens
from twotruths.detectors.neural.finetuning import PAPER_RECIPE, FineTuning, Recipe, logits
from twotruths.detectors.neural.hardware import choose_hardware, keep_freed_memory
from twotruths.detectors.neural.networks import Network, NextSentenceNetwork, PaperNetwork
from twotruths.detectors.protocol import DetectorError, Settings, Supervision, UnlabelledStory

# torch has one random generator a process, so two fits in threads would not be repeatable.
_ONE_FIT_AT_A_TIME = threading.Lock()
# Far more than the tokens kept can cover; it spares tokenising the rest of a book.
_MAX_CHARACTERS = 20_000


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the library's bars, and its report of the pretraining heads that go unused."""
    verbosity, bars = library.get_verbosity(), library.is_progress_bar_enabled()
    library.set_verbosity(logging.ERROR)
    library.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        library.set_verbosity(verbosity)
        if bars:
            library.enable_progress_bar()  # type: ignore[no-untyped-call]


def _opening(story: UnlabelledStory) -> str:
    # RoBERTa reads white space, which tells how a text was collected and can betray its label.
    words = " ".join(story.text[:_MAX_CHARACTERS].split())
    # The tokeniser refuses half of a surrogate pair.
    return words.encode("utf-8", "replace").decode()


class TransformerDetector:
    """RoBERTa with a linear head: the neural half of `best`."""

    scores_are_logits = True
    default_encoder: ClassVar[str] = "FacebookAI/roberta-base"
    default_recipe: ClassVar[Recipe] = Recipe(learning_rate=2e-5, max_tokens=512)
    network_type: ClassVar[type[Network]] = Network

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.encoder = self.settings.encoder or self.default_encoder
        recipe = PAPER_RECIPE if self.settings.paper_recipe else self.default_recipe
        self.recipe = replace(recipe, epochs=self.settings.epochs or recipe.epochs)

    def fit(self, stories: Sequence[UnlabelledStory], is_lie: Sequence[bool]) -> Self:
        return self.fit_supervised(stories, is_lie, Supervision())

    def fit_supervised(
        self, stories: Sequence[UnlabelledStory], is_lie: Sequence[bool], supervision: Supervision
    ) -> Self:
        with _ONE_FIT_AT_A_TIME, torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.settings.seed)
            self.load_pretrained()
            supervision.record["encoder"] = self.encoder
            FineTuning(
                self.network, self.recipe, self.hardware, supervision, seed=self.settings.seed
            ).run(self.tokenise(stories), is_lie, self.tokenise(supervision.validation))
        return self

    def lie_scores(self, stories: Sequence[UnlabelledStory]) -> list[float]:
        return logits(self.network, self.tokenise(stories), self.hardware)

    def load_pretrained(self) -> None:
        """Fetch the encoder, or find it in the cache, and put an untrained head on it."""
        try:
            with _quietly():
                self.tokenizer = AutoTokenizer.from_pretrained(self.encoder)
                model = self.network_type.loader.from_pretrained(self.encoder, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise DetectorError(
                f"The encoder {self.encoder!r} cannot be loaded ({str(error).splitlines()[0]}). "
                "Check the name and the connection to Hugging Face, or give --encoder a folder "
                "that holds the model."
            ) from error
        self._place(self.network_type(model))

    def _place(self, network: Network) -> None:
        self.hardware = choose_hardware(self.settings.precision)
        keep_freed_memory()
        self.network = network.to(self.hardware.device)

    def tokenise(self, stories: Sequence[UnlabelledStory]) -> list[Tokens]:
        """A story with a context becomes two segments, the context first."""
        if not stories:
            return []
        texts = [
            (_opening(story.context), _opening(story)) if story.context else _opening(story)
            for story in stories
        ]
        limit = min(self.recipe.max_tokens, self.network.config.max_position_embeddings - 2)
        found = self.tokenizer(
            texts,
            truncation=True,
            max_length=limit,
            return_token_type_ids=True,
            # A story that says "[SEP]" says only that.
            split_special_tokens=True,
        )
        return list(map(Tokens, found["input_ids"], found["token_type_ids"]))

    def save(self, folder: Path) -> None:
        self.network.config.save_pretrained(folder / "encoder")
        self.tokenizer.save_pretrained(folder / "encoder")
        # A copy on the processor: on a GPU an LSTM's weights share one block of memory.
        save_model(self.network.cpu(), str(folder / "network.safetensors"))
        self.network.to(self.hardware.device)

    def restore(self, folder: Path) -> Self:
        local = {"local_files_only": True, "trust_remote_code": False}
        with _quietly():
            self.tokenizer = AutoTokenizer.from_pretrained(folder / "encoder", **local)
            config = AutoConfig.from_pretrained(folder / "encoder", **local)
            model = self.network_type.loader.from_config(config, trust_remote_code=False)
        network = self.network_type(model)
        load_model(network, folder / "network.safetensors")
        self._place(network)
        return self


class PaperBertDetector(TransformerDetector):
    """The paper's classifier."""

    default_encoder = "google-bert/bert-base-uncased"
    default_recipe = Recipe()
    network_type: ClassVar[type[Network]] = PaperNetwork


class PaperNspDetector(PaperBertDetector):
    """The paper's pair classifier: is this story a lie, given one known to be true?"""

    needs_context = True
    default_recipe = Recipe(head_learning_rate=3e-5)
    network_type = NextSentenceNetwork
