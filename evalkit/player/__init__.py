"""Interactive figures: Python renders SVG frames, and one script shows them in Jupyter, on the site and in saved pages.

A slider move passes through `player.js`, `widget`, `server`, `renderer` and `figure_cache`. `explorable` is the public
interface, and `prerender` replaces `server` on pages that have no kernel.
"""
