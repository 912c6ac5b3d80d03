"""Throwaway installations, servers and books, for the tests and the benchmarks alike."""
