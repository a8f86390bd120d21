import pytest

from tests.benchmark.made_up import TINY_BERT


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The pretrained weights as a folder, which spares each fit its questions to the hub."""
    import torch
    import transformers

    folder, threads = tmp_path_factory.mktemp("tiny"), torch.get_num_threads()
    transformers.AutoTokenizer.from_pretrained(TINY_BERT).save_pretrained(folder)
    transformers.AutoModelForNextSentencePrediction.from_pretrained(TINY_BERT).save_pretrained(
        folder
    )
    torch.set_num_threads(1)
    yield str(folder)
    torch.set_num_threads(threads)
