"""Judging on a transformers model in this process, with each shared start of a prompt computed once."""
