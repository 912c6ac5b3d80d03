"""The `pageimprover` command. Each subcommand imports what it needs, so that start-up is quick."""

from typing import Any

import click
from django.core.exceptions import ValidationError

from pageimprover.errors import PageImproverError
from pageimprover_site.cli import (
    books,
    cropping,
    evaluating,
    exporting,
    fetching,
    models,
    pages,
    recovering,
    serving,
    training,
    training_for_pages,
    upkeep,
    uploading,
)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (PageImproverError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except ValidationError as error:
            raise click.ClickException(" ".join(error.messages)) from error


@click.group(
    cls=Commands,
    commands=[
        *(serving.studio, serving.serve, serving.worker, serving.scheduler, serving.alive),
        *(upkeep.verify, upkeep.backup, upkeep.restore, upkeep.move_from),
        *(serving.manage, serving.password_link),
        *(books.sample, books.add, exporting.export, uploading.upload),
        *(cropping.crop, pages.retouch, pages.orient, pages.matter, recovering.recover),
        *(training.train, training_for_pages.train_marks),
        *(training_for_pages.train_figures, training_for_pages.train_matter),
        *(evaluating.evaluate, models.model, fetching.fetch),
    ],
)
@click.version_option(package_name="pageimprover")
def main() -> None:
    """Turn photographs of open books into finished pages."""
