"""The programs by whose name a span of code is known to be a command."""

from mnema_features.adr.rule_files.vocabulary import word_set

# These are also named in prose with no backticks, as in "use uv, never pip".
PACKAGE_MANAGERS = word_set(
    """
    npm npx pnpm yarn bun bunx pip pip3 pipx pipenv poetry pdm conda uv uvx
    """
)
KNOWN = PACKAGE_MANAGERS | word_set(
    """
    fd grep mise rg
    alembic ansible apt apt-get aws az bazel biome black brew buf bundle cargo cdk chmod cmake
    composer curl dart deno docker docker-compose dotnet eslint flutter gcloud gh git go gofmt
    gradle gradlew helm jest just kill killall kubectl make mix mvn mypy mysql nix node nx
    pip-compile pkill pre-commit prettier prisma protoc psql pyright pytest python python3 rails
    rake rm ruff rustfmt sed sqlc sudo swift task terraform tox tsc turbo vitest wget wrangler
    xcodebuild
    """
)
