"""The built-in games. They come in by the same door as anyone else's."""
