import os
import socket

import click

from pageimprover_site.cli import options

PORT = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command()
@click.option("--sample", is_flag=True, help="Add a sample book first.")
@PORT
@click.option("--host", help="This machine's name or address, to serve the local network too.")
def studio(sample: bool, port: int, host: str | None) -> None:
    """Serve the application on this machine, with its worker."""
    os.environ["PAGEIMPROVER_URL"] = f"http://{host or '127.0.0.1'}"
    _start_service()
    from django.conf import settings

    from books.sample import add_sample
    from pageimprover_site.studio import serve

    def announce(address: str) -> None:
        click.echo(f"Books are kept in {settings.HOME}. Press Ctrl+C to stop.", err=True)
        _print_link(address)

    if sample:
        add_sample()
    serve(host, port, announce)


@click.command()
@PORT
@click.option("--listen", default="127.0.0.1", show_default=True, help="The address to bind.")
def serve(port: int, listen: str) -> None:
    """Serve a team's web application, without a worker."""
    if not (address := os.environ.get("PAGEIMPROVER_URL", "")).startswith(("http://", "https://")):
        raise click.UsageError("Set PAGEIMPROVER_URL to the address that people will open.")
    _start_service(log="json")
    from pageimprover_site.team_server import TeamServer

    _print_link(address.rstrip("/"))
    TeamServer(f"{listen}:{port}").run()


@click.command()
@click.option("--gpu", is_flag=True, help="Run the networks on CUDA, and nothing else.")
def worker(gpu: bool) -> None:
    """Do a team's jobs. A worker that crashes is started again."""
    if gpu:
        os.environ.setdefault("PAGEIMPROVER_DEVICE", "cuda")
    _start_service(log="json")
    from books.changes import CPU, GPU
    from pageimprover_site.supervising import WorkerProcess

    WorkerProcess(GPU if gpu else CPU).run_until_stopped()


@click.command()
def scheduler() -> None:
    """Watch over a team's workers, back up each day and verify each week."""
    _start_service(log="json")
    from pageimprover_site.sweeping import schedule

    schedule()


@click.command()
@click.argument("lane", type=click.Choice(["cpu", "gpu", "scheduler"]))
def alive(lane: str) -> None:
    """Succeed if such a worker on this machine has just reported, as a health check."""
    from pageimprover_site.startup import set_up_django

    set_up_django()
    from work.models import Worker

    if not Worker.objects.alive().filter(lane=lane, name__startswith=f"{socket.gethostname()}:"):
        raise click.ClickException(f"No {lane} process on this machine has reported lately.")


def _start_service(log: str = "text") -> None:
    from pageimprover_site.startup import open_installation, use_home_for_temporary_files

    os.environ.setdefault("PAGEIMPROVER_LOG", log)
    open_installation()
    use_home_for_temporary_files()


def _print_link(address: str) -> None:
    from accounts.links import setup_path

    if path := setup_path():
        click.echo("Open this link to create the first supervisor. It works once.", err=True)
    click.echo(address + (path or "/"))


@click.command("password-link")
@click.argument("username")
def password_link(username: str) -> None:
    """Reset a password from the server, and print the path at which to choose a new one."""
    options.open_installation()
    from accounts.models import User
    from accounts.services import reset_password

    try:
        click.echo(reset_password(User.objects.get_by_natural_key(username)))
    except User.DoesNotExist as error:
        raise click.ClickException(f"Nobody logs in as {username}.") from error


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's own commands."""
    from django.core.management import execute_from_command_line

    from pageimprover_site.startup import set_up_django

    set_up_django()
    execute_from_command_line(["pageimprover manage", *arguments])
