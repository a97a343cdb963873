"""The JSON API and the web page. Importing a module of this package needs the extra [web]."""
