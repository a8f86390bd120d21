"""What every table of `study.toml` has in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A field's docstring is its comment in the file that `init` writes."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, use_attribute_docstrings=True
    )
