from pageimprover_site.cli import main

main(prog_name="pageimprover")
