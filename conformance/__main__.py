import argparse
from pathlib import Path

from .cases import all_cases
from .corpus import serialise

parser = argparse.ArgumentParser(prog="python3 -m conformance", description="Writes the corpus.")
parser.add_argument("-o", "--output", type=Path, default=Path(__file__).with_name("corpus.json"))
parser.parse_args().output.write_bytes(serialise(all_cases()))
