import time

import pytest

from mnema.project.credentials import find, mask


def body(length):
    return ("a1B2c3D4e5" * 10)[:length]


def armour(label):
    return "-----BEGIN " + label + "-----\n" + body(64)


def url(userinfo):
    return "postgres://" + userinfo + "@db.example/app"


GITHUB = "ghp" + "_" + body(36)
AWS = "AKIA" + body(16).upper()
CREDENTIALS = [
    ("an AWS access key", AWS),
    ("an AWS access key", "ASIA" + body(16).upper()),
    ("an AWS secret key", "aws_secret_access_key = " + body(38) + "/+"),
    ("an AWS secret key", '"SecretAccessKey": "' + body(40) + '"'),
    ("a Google API key", "AIza" + body(35)),
    ("a Google OAuth credential", "ya29" + "." + body(60)),
    ("a Google OAuth credential", "GOCSPX" + "-" + body(28)),
    ("an Azure account key", "AccountName=app;AccountKey=" + body(86) + "=="),
    ("a GitHub token", GITHUB),
    ("a GitHub token", "github_pat" + "_" + body(22) + "_" + body(59)),
    ("a GitLab token", "glpat" + "-" + body(20)),
    ("an OpenAI key", "sk-" + body(48)),
    ("an OpenAI key", "sk-" + "proj-" + body(9) + "_-" + body(80)),
    ("an Anthropic key", "sk-" + "ant-api03-" + body(95)),
    ("a Slack token", "xoxb" + "-1234567890-1234567890-" + body(24)),
    ("a Slack webhook", "https://hooks.slack.com/" + "services/T0123ABCD/B0123ABCD/" + body(24)),
    ("a Stripe key", "sk_" + "live_" + body(24)),
    ("an npm token", "npm" + "_" + body(36)),
    ("a PyPI token", "pypi-" + "AgEIcHlwaS5vcmc" + body(60)),
    ("a private key", armour("PRIVATE KEY")),
    ("a private key", armour("RSA PRIVATE KEY")),
    ("a private key", armour("OPENSSH PRIVATE KEY")),
    ("a private key", armour("PGP PRIVATE KEY BLOCK")),
    ("a private key", armour("MNEMA PROTECTED KEY")),
    ("a JSON Web Token", "eyJ" + body(17) + ".eyJ" + body(30) + "." + body(43)),
    ("a password in a URL", url("app:hunter2")),
    ("a password in a URL", url(":12345")),
    ("a password in a URL", url("me@corp.example:$3cr3t!")),
    ("a password in a URL", url("app:***") + " or " + url("app:password1")),
]
each_credential = pytest.mark.parametrize(
    ("phrase", "secret"), CREDENTIALS, ids=[phrase for phrase, _ in CREDENTIALS]
)


@each_credential
def test_a_credential_is_named_by_class(phrase, secret):
    assert find(secret) == phrase
    assert find(f"Déployer with TOKEN='{secret}'.\n") == phrase


@each_credential
def test_invisible_characters_hide_nothing(phrase, secret):
    for invisible in "\x00\u00ad\u200b\u200d\u202e\u2060\u3164\ufe0f\ufeff\U000e0041":
        assert find(invisible.join(secret)) == phrase
        assert find("key" + invisible + secret) == phrase


def test_the_earliest_credential_is_named():
    assert find(f"{GITHUB} {AWS}") == "a GitHub token"
    assert find(f"{AWS} {GITHUB}") == "an AWS access key"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Never log a password, a secret or a private key.",
        "commit " + "9f86d081" * 5 + ", sha256:" + "9f86d081" * 8,
        "0190b8f4-7c3a-7def-8a12-3456789abcde",
        "task-management-for-the-whole-platform-team-and-its-friends",
        "task-" + "9f86d081" * 5,
        "sk-learn, and sk-admin-console-redesign-for-the-whole-platform-team",
        "Tokens start with ghp_, github_pat_, xoxb- or sk-ant-; see npm_config_registry.",
        "aws_secret_access_key = ${AWS_SECRET_ACCESS_KEY}",
        armour("PUBLIC KEY"),
        "ssh://git@example.com:22/team/app.git and https://example.com:8443/@scope/name",
        "http://localhost:3000?mail=me@example.com",
        '{"url":"http://localhost:3000","mail":"me@example.com"}',
        "docker://node:20@sha256:" + "9f86d081" * 8,
        url("app"),
        url("${USER:-app}:${PASS}"),
        *(
            url("app:" + placeholder)
            for placeholder in ["${PASS}", "$PASS", "<password>", "***", "{pw}", "%s", "password"]
        ),
    ],
)
def test_ordinary_text_passes(text):
    assert find(text) is None


CONNECTIONS = [
    "Server=db.example.com;Database=shop;User Id=shop;Password={};",
    "Data Source=db.example.com; User ID=shop; Password = {}",
    "Password={};Server=db.example.com",
    'Server=db.example.com;Password="{}";Encrypt=true',
    "Driver={{ODBC Driver 18}};Server=db.example.com;UID=shop;PWD={}",
    "Server=db.example.com;\n    Pwd={};",
    "jdbc:postgresql://db.example.com/shop?user=shop&password={}&ssl=true",
    "jdbc:sqlserver://db.example.com:1433;user=shop;password={}",
    "jdbc:oracle:thin:shop/{}@db.example.com:1521/shop",
    "host=db.example.com dbname=shop user=shop password={}",
    "password='{}' host=db.example.com",
    "PGPASSWORD={} psql host=db.example.com",
    "mysql://shop:{}@db.example.com:3306/shop",
]
each_connection = pytest.mark.parametrize("form", CONNECTIONS)


@each_connection
def test_a_password_in_a_connection_string_is_found_and_masked(form):
    for password in ("t8Rw2nXq5vLc", "hunter2", "$3cr3t!", "correcthorse", "xK9.pass", "Password1"):
        for host in ("db.example.com", "localhost"):
            said = f"Use `{form.format(password)}` here.".replace("db.example.com", host)
            assert "a password" in (find(said) or ""), said
            assert password not in mask(said)
            assert find(mask(said)) is None


@each_connection
def test_a_variable_as_the_password_passes(form):
    for variable in [
        "${PW}",
        "$DB_PW",
        "$(pw)",
        "%PW%",
        "{0}",
        "{{pw}}",
        "<password>",
        "***",
        "%s",
        "myPassword",
    ]:
        assert find(form.format(variable)) is None, variable


@each_connection
def test_a_stock_password_passes_only_for_a_local_host(form):
    assert find(form.format("root"))
    for host in ("localhost", "127.0.0.1", "db"):
        assert find(form.format("root").replace("db.example.com", host)) is None
    assert find(form.format("root").replace("db.example.com", "localhost.example.com"))


@pytest.mark.parametrize(
    "text",
    [
        "DSN=shop;PWD={t8Rw;2nXq}",
        "DSN=shop;Password=/t8Rw+nXq",
        "host=db password='t8Rw 2nXq'",
        "cache.example.com:6380,password=t8Rw2nXq5vLc=,ssl=True",
        "mysql://t8Rw2nXq:t8Rw2nXq@localhost/shop",
        "mysql://root:root@localhost/a,mysql://root:root@db.example.com/a",
        "AKIAIOSFODNN7" + "EXAMPLE," + AWS,
        GITHUB + "x" * 36,
        GITHUB[:-8] + "x" * 8,
    ],
)
def test_a_secret_that_resembles_a_harmless_text_is_found(text):
    assert find(text)


@pytest.mark.parametrize(
    "text",
    [
        "Tests use mysql://root:root@localhost:3306/shop",
        "amqp://guest:guest@[::1]/ and postgres://shop:shop@db/shop",
        "host=localhost user=shop password=shop",
        "Set GH_TOKEN=ghp_" + "x" * 36,
        "sk-" + "proj-" + "X" * 40,
        "The docs use AKIAIOSFODNN7" + "EXAMPLE",
        "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
        "Server=db;Password=;Database=shop",
        'Build it as "Server=db;Password=" + secret + ";Encrypt=true"',
        "Server=db;Password=$env:DB_PW",
        "connect(host=host, password=given) or connect(host=h,password=os.environ['PW'])",
        "cd build; PWD=/tmp/build make",
        "Set password=required in the policy.",
    ],
)
def test_defaults_samples_and_code_pass(text):
    assert find(text) is None


def test_text_without_a_hint_needs_no_pattern(monkeypatch):
    monkeypatch.delattr("mnema.project.credentials.re")
    assert find("Keep money as integer cents, \u00e0 la carte\u200b.") is None


@pytest.mark.parametrize(
    "start", ["", "a://", "a://u:", "a://u:${", "eyJ", "secret_access_key", ";pwd="]
)
def test_hostile_text_takes_linear_time(start):
    units = [
        "a",
        ":",
        "1",
        " ",
        "*",
        "}",
        "://",
        "://a:<",
        "eyJ",
        "-eyJ",
        "eyJaaaaaaaa.",
        "sk-proj-",
    ]
    units += ["-----BEGIN private key", "AKIA", "AccountKey=", "a\u200b", "@:"]
    units += [
        ";pwd=",
        ";pwd={",
        "pwd='",
        "=a pwd=$",
        "pwd=a",
        "host=db pwd=dev ",
        "ghp_" + "x" * 36,
    ]
    started = time.process_time()
    for unit in units:
        find(start + unit * (65536 // len(unit)))
    assert time.process_time() - started < 2
