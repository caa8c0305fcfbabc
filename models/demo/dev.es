Mi hermana trabaja en un hotel cerca del aeropuerto.
Tengo que comprar leche para el desayuno.
El museo abre a las diez los domingos.
¿Puedes cerrar la puerta del jardín?
Los niños están jugando en la playa con el perro.
No encuentro las llaves de mi bicicleta.
Quiero una taza de té con leche.
Mi padre está preparando una ensalada.
Hay un banco enfrente de la iglesia.
Vamos a visitar a mi tía el domingo.
El tren llega en veinte minutos.
Me gustaría comprar una casa en el campo.
La cocina está muy sucia después de la fiesta.
No puedo ir al cine porque estoy enfermo.
Mi abuelo vive en un pueblo pequeño cerca del mar.
¿Dónde están tus zapatos nuevos?
Ayer compré una chaqueta azul.
Necesitamos un hotel para dos noches.
El café de este bar es excelente.
Creo que el banco cierra a las tres.
Mi hijo está aprendiendo a tocar la guitarra.
Hoy hace frío y está lloviendo.
¿Quieres ir al teatro el viernes?
He olvidado mi paraguas en la oficina.
La farmacia está detrás del mercado.
Mis padres llegan el jueves por la noche.
No tenemos huevos para la tarta.
Este vestido es demasiado caro para mí.
Voy a llamar a mi abuela después de cenar.
El gato está durmiendo debajo de la mesa.
Tenemos que esperar el próximo autobús.
Me gusta nadar en el mar por la mañana.
Mi jefe quiere el informe mañana.
¿Cuánto cuesta este libro?
La semana pasada fuimos al museo con los niños.
No hay agua en la botella.
Estoy buscando un abrigo para mi hija.
El restaurante está cerrado los martes.
Mi hermano tiene un perro negro.
¿Puedo pagar mañana?
La reunión fue larga y difícil.
Queremos comer en un restaurante cerca de la playa.
Tu teléfono está encima de la nevera.
Mi madre nunca bebe café después de comer.
Necesito hablar con el profesor antes del examen.
Hay muchos libros en mi habitación.
El avión sale a las siete y media.
No me gusta trabajar los sábados.
Mis amigos están esperando en el restaurante.
Hemos comprado un sofá para el salón.
¿Hay un parque cerca del hotel?
La sopa está fría, pero el pollo está bueno.
Mi hija quiere aprender francés.
Mañana voy a trabajar desde casa.
El ascensor está a la derecha.
Tengo una cita con el médico a las cuatro.
Los vecinos tienen un coche nuevo.
Si hace calor, podemos ir a la piscina.
Gracias por las flores.
Mi tío compró una casa cerca del lago.
No quiero vivir en una ciudad grande.
¿Has visto mi cartera?
El mercado está lleno de gente los sábados.
Estamos muy cansados y queremos dormir.
La televisión no funciona.
Voy a escribir un mensaje a mi hermana.
Mi abuela está leyendo en el salón.
Este pescado está delicioso.
¿A qué hora empieza la película?
Tienes que hablar con tu padre.
El colegio de mi hija está lejos de aquí.
Siempre escucho la radio en la cocina.
He perdido mi billete de tren.
Nuestra habitación tiene un balcón pequeño.
Mi marido quiere vender el coche.
Hay una tienda de ropa al final de la calle.
Lo siento, no tengo cambio.
El año que viene vamos a vivir en Sevilla.
Los tomates son muy caros este año.
¿Puedes ayudarme con estas cajas?
Mi amigo vive con sus padres.
Prefiero comer en casa.
La biblioteca está cerrada hasta el lunes.
Anoche vi a tu hermana en el concierto.
Necesito una camisa limpia para la entrevista.
El bebé no quiere dormir.
Podemos ir al centro en autobús.
Mi madre tiene que ir al dentista.
Es una ciudad muy interesante.
No sé dónde está la estación.
Quiero reservar una habitación para el sábado.
Las toallas están en el baño.
Mi hermano juega al tenis todos los días.
¿Tienes tiempo esta tarde?
El viaje en barco fue muy tranquilo.
Vamos a hacer una pizza con queso y tomates.
Mi ordenador es viejo y muy lento.
Hay un problema con la ducha.
Los estudiantes están esperando al profesor.
Me duele la pierna desde ayer.
Tengo dos billetes para el tren de las seis.
La casa está cerca de un bosque.
¿Quién quiere un helado?
Mi mujer está hablando con los vecinos.
No puedo beber leche.
El concierto es el viernes a las nueve.
Estoy estudiando porque tengo un examen el martes.
Tu abuela es muy amable.
Tenemos que lavar los platos antes de salir.
En invierno hay mucha nieve en las montañas.
Mi hermana ha perdido su pasaporte.
¿Podemos ver la habitación?
El perro quiere jugar con los niños.
Voy a comprar un regalo para mi padre.
La playa estaba llena de turistas.
Necesitas descansar un poco.
Mis abuelos quieren viajar a Italia en mayo.
El dinero está en el cajón.
Hoy no tengo tiempo para cocinar.
Me encanta el jardín de tu madre.
