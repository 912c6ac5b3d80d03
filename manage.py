#!/usr/bin/env python3
import sys

from pageimprover_site.cli import main

main(["manage", *sys.argv[1:]])
