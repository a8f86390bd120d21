"""The short texts: headings, buttons, notices and refusals. Every page gets them all."""

from twotruths.study.section import Section


class Labels(Section):
    """A label may use the study's placeholders, and those in its own default."""

    consent_agree: str = "I agree to take part"
    """The button that gives consent."""
