"""What the application's recorded rejections tell of the writes that it accepts."""
