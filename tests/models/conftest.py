"""Tiny models with random weights. `make test-models` installs torch, and runs these tests."""

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from tests.models.texts import ENGLISH, JAPANESE

SIZES = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
# Large weights, so that a wrong context or piece gives a very different vector.
BERT_LIKE = SIZES | {"intermediate_size": 32, "initializer_range": 0.3}
MARKS = ["[UNK]", "[PAD]", "[CLS]", "[SEP]"]


def word_pieces():
    """Knows each character of the texts except 鯨. It cuts words at spaces and punctuation."""
    characters = sorted(set("".join(JAPANESE + ENGLISH).lower()) - set("鯨 "))
    pieces = [*MARKS, *characters, *(f"##{each}" for each in characters), "not", "##ない", "##が歩"]
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}))
    tokenizer.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=False, strip_accents=False
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    names = ["unk_token", "pad_token", "cls_token", "sep_token"]
    marks = dict(zip(names, MARKS, strict=True))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **marks)


def byte_pieces():
    """Like GPT-2's, it has no piece for padding, and may cut a character into bytes."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(
        vocab_size=330,
        special_tokens=["<end>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(JAPANESE + ENGLISH, trainer)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>")


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """Each model's folder, by its kind. They are saved with their heads, as on the hub."""
    t = transformers
    size = {"vocab_size": 330}
    gpt2 = t.GPT2Config(**size, **SIZES, initializer_range=0.3, bos_token_id=0, eos_token_id=0)
    t5 = t.T5Config(**size, d_model=16, d_kv=8, d_ff=32, num_layers=3, num_heads=2)
    # Two of RoBERTa's positions are not for text, so this one takes 12 pieces.
    short = t.RobertaConfig(**size, **BERT_LIKE, max_position_embeddings=14, pad_token_id=1)
    funnel = t.FunnelConfig(**size, block_sizes=[1, 1], d_model=16, n_head=2, d_head=8, d_inner=32)
    torch.manual_seed(1)
    built = {
        "masked": (t.BertForMaskedLM(t.BertConfig(**size, **BERT_LIKE)), word_pieces()),
        "causal": (t.GPT2LMHeadModel(gpt2), byte_pieces()),
        "llama": (t.LlamaForCausalLM(t.LlamaConfig(**size, **BERT_LIKE)), byte_pieces()),
        "encoder-decoder": (t.T5ForConditionalGeneration(t5), word_pieces()),
        "pooling": (t.FunnelBaseModel(funnel), word_pieces()),
        "short": (t.RobertaForMaskedLM(short), word_pieces()),
    }
    found = {}
    for kind, parts in built.items():
        found[kind] = tmp_path_factory.mktemp(kind)
        for part in parts:
            part.save_pretrained(found[kind])
    return found
