# Plays the example for two minutes through its keys, and writes down the scores.
extends SceneTree

var main


func _initialize():
	main = load("res://main.tscn").instance()
	root.add_child(main)


func _iteration(_delta):
	if main.frame == 1:
		seed(1)
	var gap = main.runners[0].coin.position - main.runners[0].body.position
	var keys = {"ui_left": -gap.x, "ui_right": gap.x, "ui_up": -gap.y, "ui_down": gap.y}
	for key in keys:
		Input.call("action_press" if keys[key] > 18 else "action_release", key)
	if main.frame == 7200:
		printerr("SCORES ", main.scores.text)
		quit()
