"""The decorator for agent kernels that Python calls."""

from pathlib import Path

from sim.kernels.jit import SIM_SOURCES, cache_folder, entry_point

# These kernels have the rules compiled into them, so an edit to `sim` must change the folder too.
SOURCES = (SIM_SOURCES, Path(__file__).parent)
CACHE = cache_folder(*SOURCES)
entry = entry_point(CACHE)
