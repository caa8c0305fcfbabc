"""Running a moses.ini as the `moses` executable does."""
