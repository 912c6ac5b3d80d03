import click


@click.command()
@click.option("--sample", is_flag=True, help="Add a sample book first.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def studio(sample: bool, port: int) -> None:
    """Serve the application on this machine, with its worker."""
    from pageimprover_site.startup import open_installation

    open_installation()
    from django.conf import settings

    from accounts.links import setup_path
    from books.sample import add_sample
    from pageimprover_site.studio import serve

    def announce(address: str) -> None:
        click.echo(f"Books are kept in {settings.HOME}. Press Ctrl+C to stop.", err=True)
        if path := setup_path():
            click.echo("Open this link to create the first supervisor. It works once.", err=True)
        click.echo(address + (path or "/"))

    if sample:
        add_sample()
    serve(port, announce)


@click.command("password-link")
@click.argument("username")
def password_link(username: str) -> None:
    """Reset a password from the server, and print the path at which to choose a new one."""
    from pageimprover_site.startup import open_installation

    open_installation()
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
