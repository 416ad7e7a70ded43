"""Models that run on this computer. They need the `finetune` extra."""
