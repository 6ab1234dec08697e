"""The experiments of Sun et al. (2018) and of Liu et al. (2020)."""
