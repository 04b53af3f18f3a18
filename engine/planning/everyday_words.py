"""What people say beyond a scene's own verbs and names. A game's own words come before these."""

SYNONYMS = {
    "go": "goto travel proceed visit find locate meet join touch",
    "walk": "stroll wander march",
    "run": "race rush",
    "follow": "chase accompany",
    "fetch": "obtain",
    "carry": "dribble deliver",
    "give": "offer",
    "kick": "boot punt",
    "face": "watch",
    "turn": "spin",
    "stop": "cancel abort",
    "jump": "hop leap bounce",
    "crouch": "duck squat kneel",
    "celebrate": "cheer",
    "wave": "greet",
    "sit": "relax",
    "grow": "enlarge",
}
"""By the verb that they mean. They are inflected as verbs are."""

PARAPHRASES = {
    "stop": "never mind|nevermind|forget it|enough|that's enough|whoa|stop it|stop that",
    "wait": "hold on|hang on|hold still|keep still|be still|stay put|stay there|do nothing|"
    "stay where you are|wait there",
    "sit": "take a seat|have a seat|be seated|take a break",
    "stand up": "on your feet|get on your feet|wake up",
    "go to": "look for|search for|make your way to|head for|make for",
    "go back": "back off|back away|reverse|retreat",
    "go forward": "advance|keep going",
    "to": "closer to|nearer to|nearer|closer|a bit closer to|a little closer to|"
    "all the way to|as far as",
    "drop": "let go of|let go",
    "grow": "bigger|larger",
    "shrink": "smaller",
    "quickly": "quick|faster|as fast as you can|as quickly as possible|asap|at full speed",
    "slowly": "slow|slower|quietly",
    "2 times": "twice",
    "3 times": "thrice",
    "everyone": "all players|all the players|both players|you two|you both|you all|guys|the team",
    "": "once|up and down|on the spot|in place|right now|right away|at once|immediately",
}
"""By what they come to."""

CLOSING_PARAPHRASES = {
    "go back": "back up",
    "go forward": "go on|carry on",
    "go to me": "come here|come over|come over here|come back|get over here",
}
"""Only at the end of a clause, since "come back to the gym" means something else."""

_VERBS = """
attack backflip bark bite blink block bow break breathe build burn buy call carve cartwheel catch
change chat clap clean climb cook cough count crawl cry cut defend destroy die dig dive dodge drag
draw dress drink drive eat examine explode explore fall feed fight flip float fly fold frown grin
guard handstand headbutt hide hit hug hum inspect juggle kill kiss knock laugh lay lean lick lie
lift light listen lock mark moonwalk nap nod paint play point poke pour pray press pull punch push
read ride roll salute save say score scream sell shake shout shove shrug sing skip slap sleep smash
smell smile smoke sneak sneeze somersault speak spit steal stretch swim swing tackle talk taste
teleport think throw tickle tie toss train trip undo undress unlock use wash wear whisper whistle
win wink work write yawn yell
"""
_THINGS = """
apple axe back bag ball bar basement bat bath bathroom bed bedroom bell bike boat book boots bottle
box boy bus cafe cake camera car castle cat cellar centre center chair chest city clock coach coat
coffee coin computer cone corner cube cup cupboard defender desk dog door downstairs enemy fire flag
food fridge friend game garage garden gate girl goal gun hat head home house key kitchen knife
ladder lamp letter lift light map middle money moon net office park phone pool referee river road
rock roof room rope sandwich school shirt shoe shoes shop shower sky sofa stairs star stick stone
store street sun sword table tea toilet torch town tree tv upstairs water window woman
"""
COMMON_VERBS = frozenset(_VERBS.split())
COMMON_THINGS = frozenset(_THINGS.split())
SCENERY = frozenset({"wall", "walls", "floor", "ground", "ceiling", "fence", "line", "grass"})
_COLOURS = "red orange yellow green blue purple pink brown black white grey"
COLOURS = frozenset(_COLOURS.split())
