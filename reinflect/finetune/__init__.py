"""Fine-tuning on deranged alphabets, after Sung, Kamigaito and Watanabe."""
