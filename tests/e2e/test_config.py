"""Profiles, the order in which settings win, and `config show`."""

import pytest

PROFILES = """
default-profile = "test"
[profile.test]
threads = 2
[profile.prod]
conf = "~/conf"
keytab = "from-profile.keytab"
principal = "from-profile"
hive-user = "from-profile"
"""
SITE = """<configuration>
<property><name>hive.server2.thrift.bind.host</name><value>localhost</value></property>
<property><name>hive.server2.keystore.password</name><value>hunter2</value></property>
<property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:x://u:hunter2@db</value></property>
</configuration>"""


@pytest.fixture
def profiles(tmp_path):
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/hive-site.xml").write_text(SITE)
    file = tmp_path / ".config/beehaul/config.toml"
    file.parent.mkdir(parents=True)
    file.write_text(PROFILES)
    return file


def shown(beehaul, *args, **options):
    records = beehaul("config", "show", "--json", *args, **options).records
    return {one["name"]: (one["value"], one["origin"]) for one in records[:-1]}


def test_a_flag_beats_a_variable_beats_the_profile_beats_the_xml(beehaul, profiles, tmp_path):
    env = {"BEEHAUL_PROFILE": "prod", "BEEHAUL_KEYTAB": "k", "BEEHAUL_PRINCIPAL": "p"}
    settings = shown(beehaul, "--keytab", "typed", env=env)
    assert settings["keytab"] == ("typed", "command line")
    assert settings["principal"] == ("p", "BEEHAUL_PRINCIPAL")
    assert settings["hive-user"] == ("from-profile", 'profile "prod"')
    assert settings["hive-url"] == (
        "jdbc:hive2://localhost:10000/",
        f"{tmp_path}/conf/hive-site.xml",
    )
    assert "threads" not in settings

    profiles.write_text(PROFILES + 'hive-url = "jdbc:hive2://localhost:1/db"')
    assert shown(beehaul, env=env)["hive-url"] == ("jdbc:hive2://localhost:1/db", 'profile "prod"')


def test_the_default_profile_applies_unless_another_or_none_is_named(beehaul, profiles):
    assert shown(beehaul)["profile"] == ("test", str(profiles))
    assert shown(beehaul, "thr") == {"threads": ("2", 'profile "test"')}
    assert "threads" not in shown(beehaul, "--profile", "")


@pytest.mark.parametrize(
    "url", ["jdbc:hive2://localhost/;password=hunter2", "oops;password=hunter2"]
)
def test_secrets_are_hidden(beehaul, profiles, url):
    run = beehaul("config", "show", "--profile", "prod", env={"BEEHAUL_HIVE_URL": url})
    assert "hive.server2.keystore.password" in run.out and "BEEHAUL_HIVE_URL" in run.out
    assert "hunter2" not in run.out + run.err


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("keytub = 'x'", "keytub, which is not a flag"),
        ("hive-password = 'hunter2'", "hive-password-file"),
        ("hive-url = ['a', 'b']", "takes one value"),
        ("hive-url = hunter2", "line 10"),
    ],
)
def test_a_faulty_profile_is_refused(beehaul, profiles, line, complaint):
    profiles.write_text(PROFILES + line)
    run = beehaul("config", "show", "--profile", "prod", code=2)
    assert complaint in run.err and "hunter2" not in run.err


def test_a_missing_profile_or_file_is_refused(beehaul, profiles):
    assert "prod, test" in beehaul("config", "show", "--profile", "dev", code=2).err
    assert "gone.toml" in beehaul("config", "show", env={"BEEHAUL_CONFIG": "gone.toml"}, code=2).err


def test_an_error_names_the_profile_that_a_value_came_from(beehaul, profiles):
    profiles.write_text(PROFILES + "hive-url = 'jdbc:hive2://localhost/;auth=browser'")
    assert '(from profile "prod")' in beehaul("sql", "select 1", "--profile", "prod", code=2).err
