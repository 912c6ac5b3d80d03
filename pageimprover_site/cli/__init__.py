"""The `pageimprover` command. Each subcommand imports what it needs, so that start-up is quick."""

from typing import Any

import click

from pageimprover.errors import PageImproverError
from pageimprover_site.cli import cropping, training


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (PageImproverError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, commands=[cropping.crop, training.train])
@click.version_option(package_name="pageimprover")
def main() -> None:
    """Turn photographs of open books into finished pages."""
