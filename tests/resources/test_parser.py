from importlib.machinery import PathFinder

import pytest

from wsddb.errors import ResourceError
from wsddb.resources import cache_folder, parser, parser_model

CONFIG = "en_core_web_sm-3.8.0/config.cfg"


def config():
    return (parser_model() / "config.cfg").read_text()


def test_makers_wheel_comes_first_and_once(sources):
    sources.offer_from_spacy({f"en_core_web_sm/{CONFIG}": "makers"})
    sources.offer_from_conda(parser, {CONFIG: "conda"})
    assert [config(), config()] == ["makers", "makers"]
    assert sources.asked == ["/spacy/model.whl"]


def test_wheel_with_the_wrong_checksum_gives_way_to_conda(sources):
    sources.files["/spacy/model.whl"] = sources.zipped({f"en_core_web_sm/{CONFIG}": "altered"})
    sources.offer_from_conda(parser, {CONFIG: "conda"})
    assert config() == "conda"


@pytest.mark.parametrize(("version", "used"), [("3.8.0", "installed"), ("3.7.1", "conda")])
def test_installed_package_is_used_if_it_fits_spacy(sources, tmp_path, monkeypatch, version, used):
    model = tmp_path / "en_core_web_sm" / f"en_core_web_sm-{version}"
    model.mkdir(parents=True)
    (model / "config.cfg").write_text("installed")
    (model.parent / "__init__.py").touch()
    monkeypatch.setattr(
        parser, "find_spec", lambda name: PathFinder.find_spec(name, [str(tmp_path)])
    )
    sources.offer_from_conda(parser, {CONFIG: "conda"})
    assert config() == used


def test_doing_what_the_message_says_works():
    with pytest.raises(ResourceError) as error:
        parser_model()
    place = cache_folder() / "spacy" / "en_core_web_sm-3.8.0"
    assert parser.WHEEL_URL in str(error.value)
    assert str(place) in str(error.value)
    place.mkdir()
    (place / "config.cfg").write_text("by hand")
    assert config() == "by hand"
