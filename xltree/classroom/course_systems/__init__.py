"""Class lists, downloads and uploads of Canvas, Moodle, Blackboard and Brightspace. known.py describes each."""
