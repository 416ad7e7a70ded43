"""An untrained byte-level T5 that needs no download, and learns on one CPU core in minutes."""

from typing import Any

import torch
import transformers

SLOPES = (1.0, 1.0, 0.3, 0.3)
"""How fast each head's attention falls with distance, at the start."""
OTHER_SIDE = 6.0
EMBEDDING_SCALE, OUTPUT_SCALE = 0.3, 4.0
"""T5's embeddings start too large for a short training to move. The output makes up for smaller ones."""


def tiny_byt5() -> tuple[Any, Any]:
    """The network and its tokenizer."""
    tokenizer = transformers.ByT5Tokenizer(extra_ids=0)
    config = transformers.T5Config(
        vocab_size=len(tokenizer),
        decoder_start_token_id=tokenizer.pad_token_id,
        d_model=64,
        d_kv=16,
        d_ff=128,
        num_heads=len(SLOPES),
        num_layers=2,
        num_decoder_layers=1,
        feed_forward_proj="gated-relu",
        dropout_rate=0.0,
    )
    network = transformers.T5ForConditionalGeneration(config)
    encoder, decoder = (
        stack.block[0].layer[0].SelfAttention.relative_attention_bias.weight
        for stack in (network.encoder, network.decoder)
    )
    # T5 knows the order of bytes only through these biases, which are slow to grow from noise. So heads
    # start by looking nearby: in the encoder, whose buckets go left and then right, each to one side.
    buckets = torch.arange(len(encoder))[:, None]
    half = len(encoder) // 2
    with torch.no_grad():
        decoder.copy_(-buckets * torch.tensor(SLOPES))
        encoder.copy_(-(buckets % half) * torch.tensor(SLOPES))
        encoder[half + 1 :, 0::2] -= OTHER_SIDE
        encoder[1:half, 1::2] -= OTHER_SIDE
        network.shared.weight *= EMBEDDING_SCALE
        network.decoder.final_layer_norm.weight *= OUTPUT_SCALE
    return network, tokenizer
