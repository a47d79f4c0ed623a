"""The bundled scenarios. Each uses only what a stranger's scenario could."""
