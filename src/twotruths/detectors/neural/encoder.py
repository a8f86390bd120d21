"""A faster route through a pretrained BERT or RoBERTa, to the same first-token state.

The weights are the library's own modules. What differs is that linear layers see no padding,
the last layer is computed for the first token only, and dropout masks are not drawn afresh.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from twotruths.detectors.neural.batches import Packed

_PACKABLE = {"bert", "roberta", "xlm-roberta"}
# A prime, so that the pattern never lines up with a tensor's rows.
_MASK_PERIOD = 1_000_003


class Dropout:
    """Dropout whose mask is a random window on one long pattern, which a processor finds cheap."""

    def __init__(self) -> None:
        self._patterns: dict[tuple[float, torch.dtype], Tensor] = {}

    def __call__(self, values: Tensor, rate: float) -> Tensor:
        if not rate or values.is_cuda:
            return functional.dropout(values, rate)
        key, size = (rate, values.dtype), values.numel()
        if len(self._patterns.get(key, ())) < size + _MASK_PERIOD:
            kept = torch.rand(_MASK_PERIOD, generator=torch.Generator().manual_seed(0)) >= rate
            pattern = (kept / (1 - rate)).to(values.dtype)
            self._patterns[key] = pattern.repeat(size // _MASK_PERIOD + 2)
        start = int(torch.randint(_MASK_PERIOD, ()))
        return values * self._patterns[key][start : start + size].view(values.shape)


def first_token_states(model: Any, batch: Packed, dropout: Dropout) -> Tensor:
    """Return the last layer's state at each story's first token."""
    config = model.config
    if config.model_type not in _PACKABLE:
        return _through_the_library(model, batch)
    rate = config.hidden_dropout_prob if model.training else 0.0
    attention_rate = config.attention_probs_dropout_prob if model.training else 0.0
    tables = model.embeddings
    first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
    states: Tensor = (
        tables.word_embeddings(batch.ids)
        + tables.token_type_embeddings(batch.segments)
        + tables.position_embeddings(batch.positions + first_position)
    )
    states = dropout(tables.LayerNorm(states), rate)
    stories, heads = len(batch.to_grid), config.num_attention_heads

    def by_head(values: Tensor) -> Tensor:
        return values.view(stories, -1, heads, config.hidden_size // heads).transpose(1, 2)

    def on_grid(values: Tensor) -> Tensor:
        return by_head(values.index_select(0, batch.to_grid.flatten()))

    for layer in model.encoder.layer:
        is_last = layer is model.encoder.layer[-1]
        project, merge = layer.attention.self, layer.attention.output
        keys, values = on_grid(project.key(states)), on_grid(project.value(states))
        if is_last:
            states = states[batch.to_grid[:, 0]]
        queries = (by_head if is_last else on_grid)(project.query(states))
        attend = fused_attention if states.is_cuda else plain_attention
        mixed = attend(queries, keys, values, batch.filled[:, None, None], attention_rate, dropout)
        mixed = mixed.transpose(1, 2).reshape(-1, config.hidden_size)
        if not is_last:
            mixed = mixed.index_select(0, batch.from_grid)
        states = merge.LayerNorm(states + dropout(merge.dense(mixed), rate))
        widened = layer.intermediate(states)
        states = layer.output.LayerNorm(states + dropout(layer.output.dense(widened), rate))
    return states


def plain_attention(
    queries: Tensor, keys: Tensor, values: Tensor, filled: Tensor, rate: float, dropout: Dropout
) -> Tensor:
    """On a processor, at a story's length, this trains faster than the fused kernel."""
    scores = (queries * queries.shape[-1] ** -0.5) @ keys.transpose(-1, -2)
    scores += torch.where(filled, 0.0, -torch.inf).to(scores.dtype)
    return dropout(scores.softmax(-1), rate) @ values


def fused_attention(
    queries: Tensor, keys: Tensor, values: Tensor, filled: Tensor, rate: float, dropout: Dropout
) -> Tensor:
    return functional.scaled_dot_product_attention(queries, keys, values, filled, rate)


def _through_the_library(model: Any, batch: Packed) -> Tensor:
    ids = batch.ids[batch.to_grid].masked_fill(~batch.filled, model.config.pad_token_id or 0)
    inputs = {"input_ids": ids, "attention_mask": batch.filled.long()}
    if getattr(model.config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = batch.segments[batch.to_grid]
    states: Tensor = model(**inputs).last_hidden_state[:, 0]
    return states
