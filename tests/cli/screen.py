"""A private X server, with xdotool for its keyboard and mouse."""

import os
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np


class Screen:
    def __init__(self, width, height):
        self.size = f"{width}x{height}"
        self.shape = (height, width, 4)
        self.folder = tempfile.TemporaryDirectory()
        options = f"-displayfd 1 -screen 0 {self.size}x24 -nolisten tcp -noreset -nocursor"
        options += " -ardelay 60000"  # or a key repeats when the machine is busy
        self.server = subprocess.Popen(
            ["Xvfb", *options.split(), "-extension", "GLX", "-fbdir", self.folder.name],
            stdout=subprocess.PIPE,
            text=True,
        )
        self.environment = os.environ | {
            "DISPLAY": f":{int(self.server.stdout.readline())}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
        }

    def close(self):
        self.server.terminate()
        self.server.communicate()
        self.folder.cleanup()

    def xdotool(self, line):
        done = subprocess.run(
            ["xdotool", *line.split()], env=self.environment, capture_output=True, timeout=60
        )
        return done.stdout.decode(errors="replace").strip()

    def title(self):
        return self.xdotool("search --name .-.motes$ getwindowname")

    def pixels(self):
        """Rows of red, green and blue, from the XWD file that the server draws in."""
        data = (Path(self.folder.name) / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">20I", data)
        pixels = np.frombuffer(data, np.uint8, offset=header[0] + 12 * header[19])
        return pixels.reshape(self.shape)[:, :, 2::-1].astype(int)
